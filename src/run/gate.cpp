#include "run/gate.hpp"

#include <algorithm>

namespace envtune {
namespace {

using GateCause = GateFinding::Cause;

GateOutcome outcome_of(const LossVerdict& loss) {
  if (loss.kind == LossVerdict::Kind::within_limit) return GateOutcome::passed;
  return loss.is_beyond_limit() ? GateOutcome::failed : GateOutcome::undecided;
}

// Among equal outcomes, the worse is the one that may lose more.
bool is_worse(const GateFinding& one, const GateFinding& other) {
  const auto rank = [](const GateFinding& it) {
    const auto gain = it.metric != nullptr ? it.metric->gain : std::nullopt;
    return std::pair(it.outcome, gain ? gain->low.value_or(0) : 0);
  };
  return rank(one) < rank(other);
}

GateFinding by_metrics(const CandidateVerdict* candidate, const std::vector<MetricVerdict>& metrics) {
  std::vector<GateFinding> findings;
  for (const auto& metric : metrics) {
    if (metric.loss) findings.push_back({candidate, outcome_of(*metric.loss), GateCause::loss, &metric});
  }
  return findings.empty() ? GateFinding{candidate} : std::ranges::min(findings, is_worse);
}

bool has_unconfirmed_failure(const Run& run, const Variation& variation) {
  return std::ranges::any_of(run.warnings, [&](const Note& warning) {
    const auto* failure = std::get_if<note::UnconfirmedFailure>(&warning);
    return failure != nullptr && failure->variation == variation;
  });
}

GateFinding finding_for(const CandidateVerdict& candidate, const Run& run) {
  using enum GateOutcome;
  if (is_ruled_out(candidate.verdict)) return {&candidate, failed, GateCause::verdict};
  const auto finding = by_metrics(&candidate, candidate.metrics);
  if (finding.outcome == failed) return finding;
  if (has_unconfirmed_failure(run, candidate.variation))
    return {&candidate, undecided, GateCause::unconfirmed_failure};
  if (!std::holds_alternative<ByMetrics>(candidate.reason))
    return {&candidate, undecided, GateCause::verdict};
  if (find_note<note::FigureMissing>(candidate.notes) != nullptr)
    return {&candidate, undecided, GateCause::lacks_figure};
  return finding;
}

GateFinding finding_for(const BaselineVerdict& baseline) {
  if (baseline.changed_result) return {nullptr, GateOutcome::failed, GateCause::changed_result};
  if (baseline.missed) return {nullptr, GateOutcome::failed, GateCause::misses_requirement};
  return by_metrics(nullptr, baseline.metrics);
}

}  // namespace

std::optional<Gate> gate_of(const JudgedRun& judged) {
  const auto& max_loss = judged.run.options.max_loss;
  if (!max_loss) return std::nullopt;
  Gate gate{*max_loss};
  if (const auto* baseline = judged.baseline()) gate.findings.push_back(finding_for(*baseline));
  for (const auto& candidate : judged.candidates())
    gate.findings.push_back(finding_for(candidate, judged.run));
  std::ranges::stable_sort(gate.findings, is_worse);
  if (!gate.findings.empty()) gate.outcome = gate.findings.front().outcome;
  if (!judged.complete) gate.outcome = GateOutcome::undecided;
  return gate;
}

}  // namespace envtune
