#include "report/guidance.hpp"

#include <fmt/format.h>

#include "environment/user_shell.hpp"
#include "report/bisection_words.hpp"
#include "report/choices.hpp"
#include "report/next_commands.hpp"
#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"
#include "report/reasons.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

constexpr std::size_t most_choices = 3;

Guidance::Step resuming_step(const JudgedRun& judged) {
  if (!judged.shards.empty()) return {"Finish every shard, and then give all their files to envtune report."};
  const auto how = how_to_resume(judged.run);
  if (!how.starts_with("envtune")) return {fmt::format("To finish the run, {}.", how)};
  return {"To finish the run, keeping what it has measured:", {how}};
}

// Never "1.99× to 1.99× slower".
std::string likely_change_of(const MetricVerdict& metric) {
  const auto gain = metric.gain.value_or(Gain{});
  const auto least = describe_change(metric, gain.low.value_or(gain.typical));
  return least == describe_change(metric, gain.high.value_or(gain.typical)) ? least : describe_range(metric);
}

std::string certainty_of(const CandidateVerdict& outcome) {
  const auto moved = moved_metrics(outcome);
  const auto launches =
      fmt::format("{} with it and as many without", count_of(outcome.rounds, "launch", "launches"));
  if (moved.empty() || describe_range(moved.front()).empty()) return fmt::format("It rests on {}.", launches);
  return fmt::format("This is more than chance. After {}, {} is very likely {}.", launches,
                     printable(moved.front().name), likely_change_of(moved.front()));
}

void add_doubts(Guidance& guidance, const Notes& notes) {
  for (const auto& note : notes) {
    const auto* outcome =
        std::holds_alternative<note::Checked>(note) ? "No change of its results was seen. " : "";
    if (!is_catch(note)) add_once(guidance.certainty, outcome + describe(note));
  }
}

std::string as_runner_up(const CandidateVerdict& candidate) {
  return fmt::format("{} ({})", in_brief(candidate.variation), main_effects_of(candidate));
}

// A sweep measures each by itself, so their gains need not add up.
void add_runners_up(Guidance& guidance, const JudgedRun& judged, const Variation& winner) {
  auto together = winner.settings;
  for (const auto* other : best_first(judged.candidates(), {Verdict::better, Verdict::mixed})) {
    if (other->variation == winner || has_risk(other->notes, Risk::corrupts_data)) continue;
    guidance.runners_up.push_back(as_runner_up(*other));
    const auto& settings = other->variation.settings;
    if (other->verdict == Verdict::better && settings.size() == 1 && !has_name(together, settings[0].name))
      together.push_back(settings[0]);
  }
  if (judged.run.options.mode != Mode::sweep || together == winner.settings) return;
  guidance.steps.push_back({"Each was measured by itself. To see whether their gains add up:",
                            {command_to_try(judged.run, together, std::nullopt)},
                            true});
}

Guidance to_choose_from(std::span<const CandidateVerdict* const> candidates, const Run& run) {
  Guidance guidance{Guidance::Kind::choose};
  for (const auto* candidate : candidates) {
    if (guidance.choices.size() == most_choices) {
      guidance.runners_up.push_back(as_runner_up(*candidate));
      continue;
    }
    guidance.choices.push_back(choice_of(*candidate, candidate->variation.settings, run));
    add_doubts(guidance, candidate->notes);
  }
  const auto& first = *candidates.front();
  guidance.certainty.insert(
      guidance.certainty.begin(),
      candidates.size() == 1 ? certainty_of(first) : "Each gain and cost above is more than chance.");
  return guidance;
}

std::size_t rounds_to_settle(const CandidateVerdict& candidate) {
  constexpr std::size_t least_rounds = 40;
  std::size_t more = candidate.rounds;
  for (const auto& metric : candidate.metrics) more = std::max(more, metric.more_runs.value_or(0));
  // The estimate is rough, and a run ends once its question is answered.
  return std::max(least_rounds, 2 * (candidate.rounds + more));
}

std::string why_nothing_helps(std::span<const CandidateVerdict> candidates, double margin) {
  if (std::ranges::all_of(candidates, is_ruled_out, &CandidateVerdict::verdict))
    return "The program runs as it is, and nothing that was tried can be used.";
  if (candidates.size() == 1) {
    const auto& only = candidates.front();
    if (only.has_effect()) return certainty_of(only);
    const auto reason = as_sentence(reason_of(only));
    return only.verdict == Verdict::same ? fmt::format("Settled after {} with it. {}",
                                                       count_of(only.rounds, "launch", "launches"), reason)
                                         : reason;
  }
  std::size_t open = 0;
  std::optional<double> largest = 0;
  for (const auto& candidate : candidates) {
    if (candidate.verdict != Verdict::inconclusive) continue;
    ++open;
    const auto bound = largest_possible_effect(candidate);
    largest = bound && largest ? std::max(bound, largest) : std::nullopt;
  }
  if (open == 0) return fmt::format("Settled: no usable setting gains more than {}.", format_percent(margin));
  if (!largest) return fmt::format("Not sure: {} could not be judged yet.", count_of(open, "setting"));
  return fmt::format("{} may yet have an effect, but of less than {}.", count_of(open, "setting"),
                     percent_bound(*largest));
}

Guidance without_gain(const JudgedRun& judged) {
  const auto& run = judged.run;
  const auto candidates = judged.candidates();
  Guidance guidance{candidates.empty() || is_undecided(judged) ? Guidance::Kind::undecided
                                                               : Guidance::Kind::keep};
  if (candidates.empty()) return guidance;
  guidance.certainty = {why_nothing_helps(candidates, run.options.margin)};
  if (const auto& only = candidates.front(); candidates.size() == 1 && only.has_effect()) {
    guidance.choices = {choice_of(only, {}, run)};
    guidance.choices.front().command_lines.clear();
  }
  const auto open = open_candidates(candidates);
  if (open.empty()) return guidance;
  const auto& likeliest = *open.front();
  const bool is_promising = looks_promising(likeliest, run.options.margin);
  if (is_promising) {
    guidance.kind = Guidance::Kind::unconfirmed;
    guidance.choices.push_back(
        estimated_choice(likeliest.variation, likeliest_gain_of(likeliest), likeliest.notes, run));
    guidance.certainty = {fmt::format("Not sure: after only {} with it, the gain may be chance.",
                                      count_of(likeliest.rounds, "launch", "launches"))};
  }
  if (!judged.complete) return guidance;
  const auto rounds = rounds_to_settle(likeliest);
  constexpr std::size_t most_rounds_to_be_surer = 10'000;
  if (guidance.kind == Guidance::Kind::keep && rounds > most_rounds_to_be_surer) return guidance;
  guidance.steps.push_back(
      {guidance.kind == Guidance::Kind::keep ? "To be surer, run:" : "To settle it, run:",
       {is_promising || open.size() == 1 ? command_to_try(run, likeliest.variation.settings, rounds)
                                         : command_to_measure_longer(run, rounds * (candidates.size() + 1))},
       true});
  return guidance;
}

Guidance guidance_for(const Comparison& comparison, const JudgedRun& judged, const Summary& summary) {
  const auto& candidates = comparison.candidates;
  if (!summary.recommended.is_baseline()) {
    const auto& winner = *std::ranges::find(candidates, summary.recommended, &CandidateVerdict::variation);
    Guidance guidance{Guidance::Kind::use};
    guidance.choices = {choice_of(winner, summary.lines_to_keep(), judged.run)};
    guidance.certainty = {certainty_of(winner)};
    add_doubts(guidance, winner.notes);
    add_runners_up(guidance, judged, winner.variation);
    return guidance;
  }
  if (const auto usable = candidates_with_a_price(candidates); !usable.empty())
    return to_choose_from(usable, judged.run);
  return without_gain(judged);
}

Notes cautions_on(const Variation& variation, const Plan& plan) {
  Notes cautions;
  for (const auto& knob : plan.knobs) {
    if (knob.choices.empty() || !has_name(variation.settings, knob.choices.front().name)) continue;
    for (const auto& caution : knob.cautions) add_note(cautions, caution);
  }
  return cautions;
}

Guidance::Step searching_longer(const Run& run) {
  constexpr std::size_t least_launches = 60;
  return {"To search for longer, run:",
          {command_to_measure_longer(run, std::max(least_launches, 3 * run.launches.size()))},
          true};
}

Guidance guidance_for(const Tuning& tuning, const JudgedRun& judged, const Summary& summary) {
  const auto& run = judged.run;
  Guidance guidance;
  if (!tuning.best.empty()) {
    guidance.kind = Guidance::Kind::use;
    auto outcome = summary.outcomes.front();
    outcome.notes = tuning.notes;
    guidance.choices = {choice_of(outcome, summary.lines_to_keep(), run)};
    guidance.certainty = {certainty_of(outcome)};
  } else if (!tuning.unconfirmed.is_baseline()) {
    guidance.kind = Guidance::Kind::unconfirmed;
    guidance.choices = {estimated_choice(tuning.unconfirmed, estimated_objective(tuning),
                                         cautions_on(tuning.unconfirmed, run.plan), run)};
    guidance.certainty = {
        "Not sure: the best of many trials flatters itself, and the run ended before fresh launches could "
        "confirm this one."};
    if (judged.complete) {
      const auto rounds = rounds_to_settle({.rounds = tuning.rounds, .metrics = {tuning.objective}});
      guidance.steps = {
          {"To settle it, run:", {command_to_try(run, tuning.unconfirmed.settings, rounds)}, true}};
    }
  } else {
    const auto* end = std::get_if<SearchEnd>(&tuning.reason);
    const bool ran_out = end != nullptr && !tuning.settled && !run.plan.knobs.empty() &&
                         find_note<note::OneTimeWork>(tuning.notes) == nullptr &&
                         end->kind != SearchEnd::Kind::may_change_result &&
                         end->kind != SearchEnd::Kind::numerics_unchecked;
    if (ran_out || !judged.complete || has(summary.verdicts, Verdict::misses_requirement))
      guidance.kind = Guidance::Kind::undecided;
    guidance.certainty = {summary.why_none};
    if (ran_out && judged.complete) guidance.steps = {searching_longer(run)};
  }
  add_doubts(guidance, tuning.notes);
  return guidance;
}

std::string certainty_of(const Bisection& bisection) {
  const auto share = [](const MixtureTally& tally) {
    return fmt::format("{} of {}", tally.with_symptom, count_of(tally.launches, "launch", "launches"));
  };
  auto text = fmt::format("The problem showed in {} with the cause, and in {} in the good environment.",
                          share(bisection.causes.front().tally), share(bisection.good));
  if (bisection.rest.launches == 0) return text;
  return text + fmt::format(" With the fix, it showed in {}.", share(bisection.rest));
}

Guidance guidance_for(const Bisection& bisection, const JudgedRun& judged, const Summary& /*summary*/) {
  Guidance guidance{!bisection.causes.empty() ? Guidance::Kind::repair
                    : bisection.is_settled()  ? Guidance::Kind::keep
                                              : Guidance::Kind::undecided};
  const auto words = words_of(bisection, judged);
  for (const auto& [sentence, lines] : words.steps)
    guidance.steps.push_back(
        {sentence, lines.empty() ? std::vector<std::string>() : texts_of(split(lines, '\n'))});
  if (!bisection.causes.empty()) guidance.certainty = {certainty_of(bisection)};
  if (bisection.symptom == Symptom::slower && !bisection.causes.empty() && !bisection.metrics.empty())
    guidance.choices = {undoing_slowdown(bisection)};
  if (!bisection.symptom) guidance.certainty = {words.symptom};
  for (const auto& note : bisection.notes) guidance.certainty.push_back(describe(note));
  return guidance;
}

}  // namespace

Guidance guidance_of(const JudgedRun& judged, const Summary& summary) {
  auto guidance = std::visit([&](const auto& findings) { return guidance_for(findings, judged, summary); },
                             judged.conclusion.findings);
  if (!judged.complete) guidance.steps.insert(guidance.steps.begin(), resuming_step(judged));
  return guidance;
}

std::string_view title_of(Guidance::Kind kind) {
  switch (kind) {
    using enum Guidance::Kind;
    case use: return "Use this";
    case choose: return "Choose by what matters to you";
    case unconfirmed: return "Measure again before you use it";
    case undecided: return "No answer yet";
    case repair: return "Fix this";
    case keep: break;
  }
  return "Keep things as they are";
}

std::string settings_to_avoid(const Summary& summary) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names;
  for (const auto& problem : std::span(summary.problems).first(std::min(most_named, summary.problems.size())))
    names.push_back(fmt::format("{} ({})", in_brief(problem.variation), problem.in_brief));
  if (summary.problems.size() > most_named)
    names.push_back(fmt::format("{} more", summary.problems.size() - most_named));
  return names.empty() ? "" : fmt::format("Avoid {}.", join_words(names));
}

}  // namespace envtune
