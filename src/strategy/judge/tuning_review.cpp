#include "strategy/judge/tuning_review.hpp"

#include <algorithm>
#include <cmath>

#include "run/requirements.hpp"
#include "strategy/judge/wall_time_gains.hpp"

namespace envtune {
namespace {

void add_hiding_culprits(const Plan& plan, Tuning& tuning) {
  const Incident no_device{.failure = Failure{FailureKind::no_device, cause::HidesEveryGpu{}},
                           .certain = true};
  for (const auto& hiding : plan.hiding_every_gpu) {
    if (std::ranges::count(tuning.culprits, hiding, &Culprit::variation) == 0)
      tuning.culprits.push_back({hiding, no_device});
  }
}

// The user's check let such settings into the search, on condition that they pass it.
void withhold_unchecked_numerics(Tuning& tuning) {
  const auto* checked = find_note<note::Checked>(tuning.notes);
  const bool passed =
      checked != nullptr && std::ranges::any_of(checked->results, &CheckedResult::is_named_by_user);
  if (passed || !has_risk(tuning.notes, Risk::changes_numerics)) return;
  withhold_answer(tuning, SearchEnd::Kind::numerics_unchecked);
}

// Shells read variables unseen, so a setting that did something needs no such note.
void add_no_effect_causes(const TraceSummary& trace, Tuning& tuning) {
  Settings with_effect = tuning.unconfirmed.settings;
  for (const auto& kept : tuning.best) with_effect.push_back(kept.setting);
  for (const auto& culprit : tuning.culprits)
    std::ranges::copy(culprit.variation.settings, std::back_inserter(with_effect));
  for (const auto& note : tuning.notes) {
    if (const auto* gain = std::get_if<note::WallTimeGain>(&note)) with_effect.push_back(gain->setting);
  }
  for (const auto& cause : trace.no_effect_causes) {
    if (!has_name(with_effect, cause.setting.name)) tuning.notes.emplace_back(note::NoEffect{cause});
  }
}

// Fresh rounds outrank the model. Its shares stand only if it foresaw half of their gain, on a log scale.
void reconcile_estimate(Tuning& tuning) {
  auto* end = std::get_if<SearchEnd>(&tuning.reason);
  const auto& measured = tuning.objective.gain;
  if (end == nullptr || !measured || !measured->low || !measured->high) return;
  if (tuning.best.size() > 1 && *measured->low > 1 && end->best.gain < std::sqrt(*measured->low))
    tuning.notes.emplace_back(note::SharesUnknown{});
  if (end->kind == SearchEnd::Kind::unconfirmed)
    end->best.gain = std::clamp(end->best.gain, *measured->low, *measured->high);
}

}  // namespace

void withhold_answer(Tuning& tuning, SearchEnd::Kind why) {
  for (auto& kept : std::exchange(tuning.best, {}))
    tuning.unconfirmed.settings.push_back(std::move(kept.setting));
  tuning.settled = false;
  tuning.metrics.clear();
  tuning.reason = SearchEnd{why, {tuning.unconfirmed, tuning.objective.gain.value_or(Gain{}).typical}};
}

void review(const Run& run, Tuning& tuning) {
  add_hiding_culprits(run.plan, tuning);
  if (!run.options.allow_numerics && run.options.check.names_result()) withhold_unchecked_numerics(tuning);
  reconcile_estimate(tuning);
  const auto* chooser = figure_chooser(run.launches);
  if (!run.options.objective && !run.options.program.server && chooser != nullptr &&
      !chooser->figure_choice->chosen.empty())
    std::ranges::copy(wall_time_gains(run, tuning), std::back_inserter(tuning.notes));
  const auto baseline = baseline_launches(run);
  if (auto missed = first_missed(run.options.requirements, baseline, baseline)) {
    missed->by_baseline = true;
    tuning.notes.emplace_back(*missed);
  }
  if (run.trace) add_no_effect_causes(*run.trace, tuning);
}

}  // namespace envtune
