#pragma once

#include <limits>
#include <vector>

#include "run/conclusion.hpp"
#include "run/metrics.hpp"
#include "stats/paired_interval.hpp"
#include "strategy/judge/stalls.hpp"

namespace envtune {

/// The chance that a whole run calls any effectless setting better or worse.
constexpr double false_alarm_rate = 0.05;

/// One metric of one candidate against the baseline, round by round.
class MetricComparison {
 public:
  /// `alpha` is this comparison's part of the false-alarm rate.
  MetricComparison(Metric metric, double margin, double alpha);

  /// Launches of one round. A pair that lacks the metric is passed over.
  void add(const Launch& baseline, const Launch& candidate);
  void add(const PrintedNumber& baseline, const PrintedNumber& candidate);

  [[nodiscard]] const Metric& metric() const { return metric_; }
  [[nodiscard]] std::size_t rounds() const { return values_.size(); }

  enum class State {
    unbounded,
    open,
    too_few_digits,  ///< Undecided for good: the program prints too few digits.
    decided
  };
  [[nodiscard]] State state() const;

  /// Whether stalls seem to reverse the verdict, and more rounds could tell.
  [[nodiscard]] bool stalls_are_in_doubt() const;

  /// Of the log of the gain.
  [[nodiscard]] stats::Estimate estimate() const { return log_gains_.estimate(alpha_); }

  [[nodiscard]] MetricVerdict verdict() const { return verdict(estimate()); }
  /// With an interval for the centre of `log_gains` that was found otherwise.
  [[nodiscard]] MetricVerdict verdict(const stats::Estimate& log_gain) const;
  [[nodiscard]] const std::vector<double>& log_gains() const { return log_gains_.differences(); }

  /// Against --max-loss, as a fraction.
  [[nodiscard]] LossVerdict loss(double limit) const;
  /// The same by that interval alone, whatever the stalls.
  [[nodiscard]] LossVerdict typical_loss(const stats::Estimate& log_gain, double limit) const;
  /// Whether stalls may yet take the loss beyond the limit.
  [[nodiscard]] bool stalls_may_exceed(double limit) const;

  /// To cover the rounding of what the program prints.
  [[nodiscard]] stats::Estimate widened(stats::Estimate estimate) const;

 private:
  [[nodiscard]] double rounding_error() const;
  [[nodiscard]] std::vector<double> costs_of(std::vector<double> values) const;
  [[nodiscard]] Stalls stalls_against(Verdict typical) const;
  [[nodiscard]] Stalls stalls_beyond(double limit) const;

  Metric metric_;
  double log_margin_;
  double alpha_;
  stats::PairedInterval log_gains_;
  std::vector<double> baselines_;
  std::vector<double> values_;
  std::size_t zeros_at_baseline_ = 0;
  std::size_t zeros_ = 0;
  double resolution_ = std::numeric_limits<double>::infinity();
};

/// Whether more rounds could decide a gate on these metrics. One that is beyond its limit decides for all.
bool is_loss_open(std::span<const MetricVerdict> metrics);

}  // namespace envtune
