#pragma once

#include "run/metrics.hpp"
#include "run/run.hpp"

// What the trade-off charts and the curves show of a try, a sweep or a tune.
namespace envtune::page {

/// A metric over some launches. The range leaves out the highest and the lowest tenth.
struct Spread {
  double typical = 0;
  double low = 0;
  double high = 0;
};

/// The baseline, a candidate, or a combination that tune launched.
struct Point {
  enum class State { usable, misses_requirement, changes_result, cut_short, failed };

  Settings settings;  ///< Sorted.
  State state = State::usable;
  bool is_answer = false;
  std::vector<const Launch*> launches;      ///< Those that count.
  std::vector<const Launch*> partners;      ///< The baseline's in the same rounds. Empty in a tune.
  std::span<const MetricVerdict> verdicts;  ///< Where it was compared with the baseline in rounds.

  [[nodiscard]] bool is_baseline() const { return settings.empty(); }
  [[nodiscard]] std::string name() const { return is_baseline() ? "baseline" : describe(settings); }

  /// Its typical value is the verdict's where there is one, so that the chart agrees with the gains.
  [[nodiscard]] std::optional<Spread> spread_of(const Metric& metric) const;
};

/// A requirement as a chart shows it.
struct Limit {
  const Requirement* requirement = nullptr;
  Metric metric;
  double value = 0;  ///< In the metric's unit, or in percent of `baseline`.
  bool is_upper = true;
  std::optional<double> baseline;  ///< Where the limit is a share of it.

  /// The median that is held against `value`.
  [[nodiscard]] std::optional<double> reading_of(const Point& point) const;
  [[nodiscard]] bool allows(double reading) const;
};

struct ChartPoints {
  const JudgedRun* judged = nullptr;
  std::vector<Metric> metrics;  ///< The judged ones first.
  std::vector<Limit> limits;
  std::vector<Point> points;  ///< The baseline first. Empty until it has a launch.
  bool is_confirmed = true;   ///< The answer.

  [[nodiscard]] const Point* answer() const;
  [[nodiscard]] std::string answer_word() const { return is_confirmed ? "answer" : "likeliest"; }
  [[nodiscard]] bool is_tuning() const { return judged->run.options.mode == Mode::tune; }
};

/// The result refers to `judged`.
ChartPoints chart_points_of(const JudgedRun& judged);

/// Those of a run, as its baseline shows them. Empty until that has worked.
std::vector<Metric> metrics_in(const Run& run);

/// The judged ones of `metrics`, those that moved most first. A printed speed stays ahead of wall time.
std::vector<Metric> judged_by_movement(std::vector<Metric> metrics,
                                       std::span<const CandidateVerdict> candidates,
                                       std::string_view under_variable = {});

inline bool is_better(const Metric& metric, double one, double other) {
  return metric.better == Better::higher ? one > other : one < other;
}

}  // namespace envtune::page
