#include "report/ranking.hpp"

#include <algorithm>
#include <map>

#include "report/reasons.hpp"
#include "run/metrics.hpp"

namespace envtune {
namespace {

// A smaller effect is not worth keeping a reader in doubt.
constexpr double notable_effect = 0.05;

double typical_gain_of(const MetricVerdict& metric) { return metric.gain.value_or(Gain{}).typical; }

// Once a candidate is judged, only a gain that was shown counts.
double largest_gain_of(const CandidateVerdict& candidate) {
  const auto moved = moved_metrics(candidate);
  return typical_gain_of(moved.empty() ? likeliest_gain_of(candidate) : moved.front());
}

bool can_be_settled(const CandidateVerdict& candidate) {
  if (std::holds_alternative<note::OneTimeWork>(candidate.reason) ||
      std::holds_alternative<note::FigureMissing>(candidate.reason))
    return false;
  return !largest_possible_effect(candidate) ||
         std::ranges::any_of(candidate.metrics, [](const auto& metric) { return metric.more_runs > 0U; });
}

}  // namespace

std::vector<const CandidateVerdict*> best_first(std::span<const CandidateVerdict> candidates,
                                                std::initializer_list<Verdict> verdicts) {
  std::vector<const CandidateVerdict*> ranked;
  for (const auto verdict : verdicts) {
    std::multimap<double, const CandidateVerdict*, std::greater<>> by_gain;
    for (const auto& candidate : candidates) {
      if (candidate.verdict == verdict) by_gain.emplace(largest_gain_of(candidate), &candidate);
    }
    for (const auto& [gain, candidate] : by_gain) ranked.push_back(candidate);
  }
  return ranked;
}

std::vector<const CandidateVerdict*> candidates_with_a_price(std::span<const CandidateVerdict> candidates) {
  auto usable =
      best_first(candidates, {Verdict::mixed, Verdict::same, Verdict::inconclusive, Verdict::worse});
  std::erase_if(usable, [](const CandidateVerdict* it) {
    const bool beats_baseline = it->verdict == Verdict::mixed ||
                                (it->rounds > 0 && find_note<note::MissedRequirement>(it->notes) != nullptr);
    return !beats_baseline || has_risk(it->notes, Risk::corrupts_data);
  });
  return usable;
}

std::vector<const CandidateVerdict*> open_candidates(std::span<const CandidateVerdict> candidates) {
  auto open = best_first(candidates, {Verdict::inconclusive});
  std::erase_if(open, [](const CandidateVerdict* it) { return !can_be_settled(*it); });
  return open;
}

bool looks_promising(const CandidateVerdict& candidate, double margin) {
  return typical_gain_of(likeliest_gain_of(candidate)) > 1 + std::max(margin, notable_effect) &&
         !has_risk(candidate.notes, Risk::corrupts_data);
}

bool is_undecided(const JudgedRun& judged) {
  return !judged.missing_shards.empty() ||
         std::ranges::any_of(judged.candidates(), [](const auto& candidate) {
           return candidate.verdict == Verdict::inconclusive &&
                  (std::holds_alternative<note::OneTimeWork>(candidate.reason) ||
                   std::holds_alternative<note::FigureMissing>(candidate.reason) ||
                   !largest_possible_effect(candidate));
         });
}

MetricVerdict likeliest_gain_of(const CandidateVerdict& candidate) {
  MetricVerdict best;
  for (const auto& metric : candidate.metrics) {
    if (metric.verdict && metric.gain && (!best.gain || metric.gain->typical > best.gain->typical))
      best = metric;
  }
  return best;
}

MetricVerdict estimated_objective(const Tuning& tuning) {
  MetricVerdict objective{tuning.objective.name, tuning.objective.unit, tuning.objective.better};
  if (const auto* end = std::get_if<SearchEnd>(&tuning.reason)) objective.gain = Gain{end->best.gain};
  return objective;
}

std::vector<MetricVerdict> moved_metrics(const CandidateVerdict& candidate) {
  auto moved = candidate.metrics;
  std::erase_if(moved, [](const auto& metric) { return !metric.has_moved(); });
  std::ranges::stable_sort(moved, std::greater{}, [](const MetricVerdict& metric) {
    return std::pair(typical_gain_of(metric) > 1, metric.movement());
  });
  return moved;
}

bool is_side_cost(const MetricVerdict& metric) {
  constexpr double least_cost = 1.1;
  const auto gain = metric.gain.value_or(Gain{});
  return !metric.has_moved() && metric.name != gpu_busy_metric && gain.high.value_or(1) < 1 &&
         gain.typical * least_cost < 1;
}

}  // namespace envtune
