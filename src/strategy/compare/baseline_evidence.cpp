#include "strategy/compare/baseline_evidence.hpp"

#include <algorithm>

#include "readout/unit.hpp"
#include "run/requirements.hpp"
#include "stats/robust.hpp"
#include "stats/t_test.hpp"
#include "strategy/compare/earlier_results.hpp"
#include "strategy/rounds.hpp"

namespace envtune {
namespace {

// Version 1.0.0 knew no unit outside a pattern's group.
std::optional<PrintedNumber> in_unit_of(const EarlierMetric& then, std::optional<PrintedNumber> number) {
  if (!number || number->unit == then.unit || then.unit.empty()) return number;
  const auto convert = conversion(unit_named(number->unit), unit_named(then.unit));
  return convert ? std::optional((*convert)(*number)) : std::nullopt;
}

double half_width(const stats::Estimate& estimate) { return (estimate.high - estimate.low) / 2; }

}  // namespace

BaselineEvidence::BaselineEvidence(const Run& run)
    : run_(&run),
      alpha_(false_alarm_rate / std::max(1.0, static_cast<double>(run.earlier->baseline.size()))) {
  for (const auto& then : run.earlier->baseline) {
    std::vector<double> logs;
    for (const double value : then.values) {
      if (value > 0) logs.push_back(std::log(value));
    }
    const bool is_zero = logs.size() * 2 <= then.values.size();
    series_.push_back(
        {&then, is_zero ? 0 : std::exp(stats::robust_centre(logs)), is_zero ? 0 : stats::robust_spread(logs),
         MetricComparison({then.name, then.unit, then.better, true}, run.options.margin, alpha_)});
  }
}

void BaselineEvidence::add(const Launch& launch) {
  measured_.push_back(&launch);
  for (auto& [then, centre, spread, comparison] : series_) {
    if (const auto now = in_unit_of(*then, value_of(launch, then->name)))
      comparison.add(PrintedNumber{centre, then->resolution}, *now);
  }
  if (measured_.size() < std::max(run_->options.limits.min_runs, next_test_)) return;
  next_test_ = next_round_to_test(measured_.size());
  answered_ = is_answered();
}

// A few launches say little of their own spread, so the larger of then and now stands for it.
double BaselineEvidence::error_then(const Series& series) const {
  const auto& gains = series.comparison.log_gains();
  const auto launches = static_cast<double>(series.then->values.size());
  const double spread = std::max(series.spread, stats::robust_spread(gains));
  return stats::TTest{0, spread / std::sqrt(launches), launches + static_cast<double>(gains.size()) - 2}
      .radius(alpha_);
}

MetricVerdict BaselineEvidence::verdict_on(const Series& series) const {
  const auto& comparison = series.comparison;
  const auto now = comparison.estimate();
  auto both = now;
  const double error = now.bounded() ? error_then(series) : 0;
  both.low = now.centre - std::hypot(now.centre - now.low, error);
  both.high = now.centre + std::hypot(now.high - now.centre, error);

  auto verdict = comparison.verdict(both);
  // The earlier centre has no stalls to set against these.
  if (std::exchange(verdict.mean_gain, std::nullopt))
    verdict.verdict = both.centre > 0 ? Verdict::better : Verdict::worse;
  verdict.more_runs.reset();
  if (!run_->options.max_loss) return verdict;

  using enum LossVerdict::Kind;
  auto& loss = verdict.loss.emplace(comparison.typical_loss(both, *run_->options.max_loss));
  const bool is_as_narrow_as_it_gets = 3 * half_width(now) < error;
  if (loss.kind == open && is_as_narrow_as_it_gets) loss = {too_few_launches_then};
  if (comparison.rounds() == 0 && !measured_.empty()) loss = {not_comparable};
  return verdict;
}

bool BaselineEvidence::has_minimum_evidence() const {
  const auto is_bounded = [](const Series& it) {
    return it.comparison.rounds() == 0 || it.comparison.estimate().bounded();
  };
  return measured_.size() >= run_->options.limits.min_runs && std::ranges::all_of(series_, is_bounded);
}

bool BaselineEvidence::is_answered() const {
  if (!has_minimum_evidence()) return false;
  if (run_->options.max_loss) return !is_loss_open(metric_verdicts());
  // Beside winners it gets their rounds. Alone, it is measured until it is known as well as it was then.
  return !run_->plan.candidates.empty() || std::ranges::all_of(series_, [&](const Series& it) {
    return it.comparison.rounds() == 0 || verdict_on(it).verdict != Verdict::inconclusive ||
           half_width(it.comparison.estimate()) <= error_then(it);
  });
}

bool BaselineEvidence::wants_launch() const {
  return !answered_ && measured_.size() < run_->options.limits.max_runs.value_or(SIZE_MAX);
}

std::vector<MetricVerdict> BaselineEvidence::metric_verdicts() const {
  std::vector<MetricVerdict> verdicts;
  verdicts.reserve(series_.size());
  for (const auto& series : series_) verdicts.push_back(verdict_on(series));
  return verdicts;
}

BaselineVerdict BaselineEvidence::verdict() const {
  BaselineVerdict verdict{.launches = measured_.size(), .metrics = metric_verdicts()};
  verdict.changed_result = first_changed(run_->earlier->results, run_->options.check, measured_);
  if (run_->earlier->met_requirements && !measured_.empty())
    verdict.missed = first_missed(run_->options.requirements, measured_, measured_);
  return verdict;
}

}  // namespace envtune
