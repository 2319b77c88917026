#pragma once

#include "run/run.hpp"

// Which candidates and metrics a report puts first.
namespace envtune {

/// Those with one of the verdicts, in the order of the verdicts, and then by their largest gain.
std::vector<const CandidateVerdict*> best_first(std::span<const CandidateVerdict> candidates,
                                                std::initializer_list<Verdict> verdicts);

/// Where nothing is better all round: the trade-offs, and what meets a requirement that the baseline misses.
std::vector<const CandidateVerdict*> candidates_with_a_price(std::span<const CandidateVerdict> candidates);

/// The inconclusive ones that more launches would settle, the likeliest to help first.
std::vector<const CandidateVerdict*> open_candidates(std::span<const CandidateVerdict> candidates);

/// Whether an open candidate's launches so far point to a gain that is worth having.
bool looks_promising(const CandidateVerdict& candidate, double margin);

/// Whether some candidate could still have a large effect, or cannot be judged at all.
bool is_undecided(const JudgedRun& judged);

/// The judged metric with the largest typical gain. It has no gain before the first round.
MetricVerdict likeliest_gain_of(const CandidateVerdict& candidate);

/// The objective, with the gain that the search expects of its unconfirmed settings.
MetricVerdict estimated_objective(const Tuning& tuning);

/// Gains first, and then by size.
std::vector<MetricVerdict> moved_metrics(const CandidateVerdict& candidate);

/// Whether a metric that was not judged is clearly worse, by over 10%.
bool is_side_cost(const MetricVerdict& metric);

}  // namespace envtune
