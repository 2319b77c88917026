#pragma once

#include "run/run.hpp"
#include "strategy/judge/metric_comparison.hpp"

namespace envtune {

/// In a recheck, the baseline's launches against those of the earlier run.
///
/// They cannot be paired. Each new launch is compared with the earlier centre, and the interval is then
/// widened by how well the earlier launches fix that centre.
class BaselineEvidence {
 public:
  /// `run` must be a recheck, and outlive it.
  explicit BaselineEvidence(const Run& run);

  /// A measured launch of the baseline that worked.
  void add(const Launch& launch);

  [[nodiscard]] bool wants_launch() const;

  /// Whether it has its --min-runs, and finite intervals.
  [[nodiscard]] bool has_minimum_evidence() const;

  [[nodiscard]] BaselineVerdict verdict() const;

 private:
  struct Series {
    const EarlierMetric* then;
    double centre;  ///< Of the earlier values.
    double spread;  ///< Of their logs.
    MetricComparison comparison;
  };

  [[nodiscard]] double error_then(const Series& series) const;
  [[nodiscard]] MetricVerdict verdict_on(const Series& series) const;
  [[nodiscard]] std::vector<MetricVerdict> metric_verdicts() const;
  [[nodiscard]] bool is_answered() const;

  const Run* run_;
  double alpha_;
  std::vector<Series> series_;
  std::vector<const Launch*> measured_;
  std::size_t next_test_ = 0;
  bool answered_ = false;
};

}  // namespace envtune
