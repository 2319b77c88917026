#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/bisection_words.hpp"
#include "report/check_words.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"
#include "report/reasons.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

struct Wording {
  std::string headline;
  std::string answer = headline;
};

const CandidateVerdict* winner_of(const Comparison& comparison) {
  auto helpful = best_first(comparison.candidates, {Verdict::better});
  std::ranges::stable_partition(helpful,
                                [](const auto* it) { return !has_risk(it->notes, Risk::corrupts_data); });
  return helpful.empty() ? nullptr : helpful.front();
}

// " It costs: …", for the metrics that only describe and are clearly worse.
std::string costs_of(std::span<const MetricVerdict> metrics) {
  std::vector<std::string> costs;
  for (const auto& metric : metrics) {
    if (!is_side_cost(metric)) continue;
    costs.push_back(
        fmt::format("{} {} ({} → {})", printable(metric.name), describe_change(metric, metric.gain->typical),
                    format_value(metric.baseline, metric.unit), format_value(metric.value, metric.unit)));
  }
  return costs.empty() ? "" : fmt::format(" It costs: {}.", join_words(costs));
}

std::string why_inconclusive(const CandidateVerdict& candidate, const std::string& setting) {
  if (std::holds_alternative<note::OneTimeWork>(candidate.reason))
    return fmt::format("What {} does cannot be told: the program may do its work only once.", setting);
  if (std::holds_alternative<note::FigureMissing>(candidate.reason))
    return fmt::format("What {} does cannot be told: the program then prints no speed.", setting);
  return largest_possible_effect(candidate)
             ? fmt::format("No effect of {} was found.", setting)
             : fmt::format("There were too few runs to tell what {} does.", setting);
}

// `claim` has a place for the settings, and one for their effects.
Wording with_effects(const CandidateVerdict& candidate, const std::string& claim) {
  const auto* warning = has_risk(candidate.notes, Risk::corrupts_data) ? " But it can give wrong data." : "";
  const auto sentence = [&](const std::string& settings, const std::string& effects) {
    return fmt::format(fmt::runtime(claim), settings, effects) + warning;
  };
  return {sentence(in_brief(candidate.variation), main_effects_of(candidate)),
          sentence(describe(candidate.variation), reason_of(candidate)) + costs_of(candidate.metrics)};
}

std::string how_it_fails(FailureKind kind) {
  switch (kind) {
    case FailureKind::crash: return "crashes";
    case FailureKind::timeout: return "times out";
    case FailureKind::no_metric: return "gives nothing to measure";
    case FailureKind::no_device: return "finds no device";
    case FailureKind::not_ready: return "never gets ready";
    case FailureKind::exit: break;
  }
  return "fails";
}

std::string what_goes_wrong(Verdict verdict, std::optional<FailureKind> failure) {
  if (verdict == Verdict::changes_result) return "changes the result";
  if (verdict == Verdict::misses_requirement) return "misses a requirement";
  return verdict == Verdict::worse ? "far too slow" : how_it_fails(failure.value_or(FailureKind::exit));
}

std::string what_goes_wrong(const Culprit& culprit) {
  const auto* incident = std::get_if<Incident>(&culprit.reason);
  if (incident == nullptr) return what_goes_wrong(culprit.verdict, std::nullopt);
  const auto kind = incident->failure ? incident->failure->kind : FailureKind::exit;
  return (incident->certain ? "" : "probably ") + what_goes_wrong(culprit.verdict, kind);
}

std::string unconfirmed_gain(const Variation& variation, const MetricVerdict& metric) {
  if (!metric.gain) return fmt::format("Not confirmed: {} looks best so far.", in_brief(variation));
  return fmt::format("Not confirmed: with {}, {} looks about {}.", in_brief(variation),
                     printable(metric.name), describe_change(metric, metric.gain->typical));
}

Wording sentence_for(const CandidateVerdict& candidate) {
  const auto setting = in_brief(candidate.variation);
  switch (candidate.verdict) {
    case Verdict::failed:
      return {fmt::format("With {} the program {}.", setting,
                          what_goes_wrong(candidate.verdict, candidate.failure))};
    case Verdict::changes_result: return {setting + " changes the program's result."};
    case Verdict::misses_requirement:
      return {fmt::format("{} cannot be used: {}.", setting, reason_of(candidate))};
    case Verdict::mixed: return with_effects(candidate, "{} is a trade-off: {}.");
    case Verdict::better: return with_effects(candidate, "{} helps: {}.");
    case Verdict::worse: return with_effects(candidate, "{} harms: {}.");
    case Verdict::inconclusive: return {why_inconclusive(candidate, setting)};
    case Verdict::same: break;
  }
  return {setting + " makes no difference that matters."};
}

std::string answer_without_candidates(const Options& options) {
  if (!options.shard) return "Nothing was measured.";
  return fmt::format("Shard {}/{} has no settings, as the sweep has only {}.", options.shard->index,
                     options.shard->count, options.given.size());
}

std::string answer_without_winner(const JudgedRun& judged) {
  const auto candidates = judged.candidates();
  const auto count = candidates.size();
  if (std::ranges::all_of(candidates, [](const auto& it) { return it.verdict == Verdict::failed; }))
    return fmt::format("The program failed with each of the {} settings.", count);
  if (std::ranges::all_of(candidates, is_ruled_out, &CandidateVerdict::verdict))
    return fmt::format("None of the {} settings can be used.", count);
  if (is_undecided(judged))
    return fmt::format("It cannot be told yet whether any of the {} settings helps.", count);
  const bool is_certain =
      std::ranges::count(candidates, Verdict::inconclusive, &CandidateVerdict::verdict) == 0;
  return fmt::format("None of the {} settings {}.", count, is_certain ? "helps" : "was shown to help");
}

bool baseline_misses(const Tuning& tuning) {
  return find_note<note::MissedRequirement>(tuning.notes) != nullptr;
}

Wording tuning_answer(const Tuning& tuning, const Summary& summary, bool complete) {
  const auto& best = summary.recommended.settings;
  const auto baseline =
      summary.kept.empty() ? "defaults" : fmt::format("present settings ({})", describe(summary.kept));
  if (!tuning.unconfirmed.is_baseline())
    return {unconfirmed_gain(tuning.unconfirmed, estimated_objective(tuning))};
  if (best.empty() && baseline_misses(tuning))
    return {fmt::format("Nothing was shown to meet the requirements{}.", tuning.settled ? "" : " so far")};
  if (best.empty() && !complete)
    return {fmt::format("No setting is confirmed to beat the {} yet.", baseline)};
  if (best.empty() && find_note<note::OneTimeWork>(tuning.notes) != nullptr)
    return {"What the settings do cannot be told: the program may do its work only once."};
  if (best.empty() && tuning.settled)
    return {fmt::format("The {} win: no setting was shown to help.", baseline)};
  if (best.empty())
    return {fmt::format("The {} win so far: the run ended before any setting was shown to help.", baseline)};
  const auto& metric = tuning.objective;
  if (!metric.gain) return {fmt::format("The best is {}.", describe(best))};
  const auto gain =
      fmt::format("{} is {}.", printable(metric.name), describe_change(metric, metric.gain->typical));
  return {fmt::format("With {}, {}", in_brief(summary.recommended), gain),
          fmt::format("With {}, {}{}", describe(best), gain, costs_of(tuning.metrics))};
}

Wording comparison_answer(const JudgedRun& judged, const CandidateVerdict* winner) {
  const auto candidates = judged.candidates();
  if (candidates.empty()) return {answer_without_candidates(judged.run.options)};
  const auto priced = candidates_with_a_price(candidates);
  if (winner == nullptr && !priced.empty() && priced.front()->verdict != Verdict::mixed) {
    return {fmt::format("The baseline misses a requirement, which {} meets: {}.",
                        in_brief(priced.front()->variation), main_effects_of(*priced.front()))};
  }
  if (const auto open = open_candidates(candidates);
      winner == nullptr && priced.empty() && !open.empty() &&
      looks_promising(*open.front(), judged.run.options.margin))
    return {unconfirmed_gain(open.front()->variation, likeliest_gain_of(*open.front()))};
  if (candidates.size() == 1) return sentence_for(candidates.front());
  if (winner != nullptr)
    return with_effects(*winner, fmt::format("Of {} settings, {{}} helps most: {{}}.", candidates.size()));
  if (!priced.empty())
    return with_effects(*priced.front(), "No setting is better all round. {} gains most: {}.");
  return {answer_without_winner(judged)};
}

Summary summarise(const Comparison& comparison, const JudgedRun& judged) {
  const auto* winner = winner_of(comparison);
  auto [headline, answer] = comparison_answer(judged, winner);
  Summary summary{std::move(headline), std::move(answer)};
  if (winner != nullptr && !has_risk(winner->notes, Risk::corrupts_data))
    std::tie(summary.recommended, summary.cautions) = std::tie(winner->variation, winner->notes);
  summary.outcomes = comparison.candidates;
  for (const auto& candidate : comparison.candidates) {
    summary.verdicts.push_back(candidate.verdict);
    if (!is_ruled_out(candidate.verdict)) continue;
    summary.problems.push_back({candidate.variation, candidate.verdict, reason_of(candidate),
                                what_goes_wrong(candidate.verdict, candidate.failure)});
  }
  std::ranges::stable_sort(summary.problems, {}, &Summary::Problem::verdict);
  return summary;
}

Summary summarise(const Tuning& tuning, const JudgedRun& judged) {
  Summary summary{.cautions = tuning.notes, .prints_settings = true};
  for (const auto& kept : tuning.best) summary.recommended.settings.push_back(kept.setting);
  std::ranges::copy_if(
      judged.run.plan.in_force, std::back_inserter(summary.kept),
      [&](const Setting& setting) { return !has_name(summary.recommended.settings, setting.name); });
  const auto without_best = baseline_misses(tuning) ? Verdict::misses_requirement : Verdict::same;
  summary.is_answer =
      judged.complete && ((tuning.settled && without_best == Verdict::same) || !tuning.best.empty());
  const bool had_nothing_to_search = judged.complete && judged.run.plan.knobs.empty();
  const auto wording = had_nothing_to_search
                           ? Wording{"Every setting was left out, so there was nothing to search."}
                           : tuning_answer(tuning, summary, judged.complete);
  summary.headline = wording.headline;
  summary.answer = wording.answer;
  summary.verdicts.push_back(tuning.best.empty() ? without_best : Verdict::better);
  if (tuning.best.empty()) {
    summary.why_none = reason_of(tuning);
  } else {
    summary.outcomes.push_back({.variation = summary.recommended,
                                .verdict = tuning.objective.verdict.value_or(Verdict::inconclusive),
                                .reason = reason_of(tuning),
                                .rounds = tuning.rounds,
                                .checked = tuning.checked,
                                .metrics = tuning.answer_metrics()});
  }
  auto culprits = tuning.culprits;
  std::ranges::stable_sort(culprits, {}, &Culprit::verdict);
  for (const auto& culprit : culprits) {
    summary.verdicts.push_back(culprit.verdict);
    summary.problems.push_back(
        {culprit.variation, std::nullopt, reason_of(culprit), what_goes_wrong(culprit)});
  }
  return summary;
}

Verdict verdict_of(const Bisection& bisection) {
  if (!bisection.symptom) return bisection.is_settled() ? Verdict::same : Verdict::inconclusive;
  if (bisection.symptom == Symptom::fails) return Verdict::failed;
  return bisection.symptom == Symptom::slower ? Verdict::worse : Verdict::changes_result;
}

Summary summarise(const Bisection& bisection, const JudgedRun& judged) {
  const auto words = words_of(bisection, judged);
  Summary summary{.headline = words.answer,
                  .answer = words.answer,
                  .cautions = bisection.notes,
                  .verdicts = {verdict_of(bisection)}};
  const auto add_outcome = [&](Settings settings, Verdict verdict, const MixtureTally& tally) {
    auto& outcome = summary.outcomes.emplace_back();
    outcome.variation.settings = std::move(settings);
    outcome.verdict = verdict;
    outcome.reason = words.symptom;
    outcome.rounds = tally.launches;
    if (const auto* failure = std::get_if<Failure>(&bisection.sign)) outcome.failure = failure->kind;
    outcome.metrics = bisection.metrics;
    if (bisection.symptom && !outcome.metrics.empty())
      outcome.metrics = {bisection.metrics[0].moved_to(tally.value)};
  };
  for (const auto& cause : bisection.causes)
    add_outcome(cause.settings(), verdict_of(bisection), cause.tally);
  if (bisection.causes.empty())
    add_outcome({}, bisection.is_settled() ? Verdict::same : Verdict::inconclusive, bisection.bad);
  return summary;
}

}  // namespace

Summary summary_of(const JudgedRun& judged) {
  auto summary = std::visit([&](const auto& findings) { return summarise(findings, judged); },
                            judged.conclusion.findings);
  return with_answer_of_check(std::move(summary), judged);
}

}  // namespace envtune
