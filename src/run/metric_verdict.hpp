#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "run/verdict.hpp"
#include "text/metric_line.hpp"

namespace envtune {

/// A ratio to the baseline, above 1 when the candidate is better.
struct Gain {
  double typical = 1;
  std::optional<double> low;  ///< Both bounds, or neither while there are too few rounds.
  std::optional<double> high;
};

/// How a metric's loss stands to --max-loss.
struct LossVerdict {
  enum class Kind {
    within_limit,
    beyond_limit,
    beyond_limit_by_stalls,  ///< On average, though not typically.
    open,
    too_few_digits,  ///< From here on, more rounds would not help.
    too_few_launches_then,
    not_comparable
  };

  Kind kind = Kind::open;
  std::optional<std::size_t> more_runs;  ///< About how many would settle an open one.
  std::optional<double> mean_gain;       ///< Where stalls decide it, or keep it open.

  [[nodiscard]] bool is_beyond_limit() const {
    return kind == Kind::beyond_limit || kind == Kind::beyond_limit_by_stalls;
  }
};
constexpr auto names_of(LossVerdict::Kind /*tag*/) {
  return std::array{"within-limit",   "beyond-limit",          "beyond-limit-by-stalls", "open",
                    "too-few-digits", "too-few-launches-then", "not-comparable"};
}

struct MetricVerdict {
  std::string name;
  std::string unit;
  Better better = Better::lower;
  std::optional<double> baseline;  ///< The median. These three are absent without a round.
  std::optional<double> value;     ///< The baseline, moved by the gain.
  std::optional<Gain> gain;
  std::optional<Verdict> verdict;        ///< Absent for a metric that only describes.
  std::size_t slow_launches = 0;         ///< Outliers, which the gain leaves out.
  std::size_t slow_at_baseline = 0;      ///< In the same rounds.
  std::optional<std::size_t> more_runs;  ///< About how many would settle an inconclusive verdict.
  std::optional<double> mean_gain;  ///< When the verdict is mixed, because stalls reverse the typical gain.
  std::optional<LossVerdict> loss;  ///< Of a judged metric, under --max-loss.

  [[nodiscard]] bool has_moved() const {
    return verdict == Verdict::better || verdict == Verdict::worse || verdict == Verdict::mixed;
  }

  [[nodiscard]] bool loses_too_much() const { return loss && loss->is_beyond_limit(); }

  /// With that value, and the gain that it is over the baseline's. Such a gain has no interval.
  [[nodiscard]] MetricVerdict moved_to(std::optional<double> other) const {
    auto moved = *this;
    moved.value = other;
    moved.gain.reset();
    if (baseline > 0 && other > 0)
      moved.gain = Gain{better == Better::higher ? *other / *baseline : *baseline / *other};
    return moved;
  }

  /// How far it moved in either direction, on a log scale.
  [[nodiscard]] double movement() const { return gain ? std::abs(std::log(gain->typical)) : 0; }
};

}  // namespace envtune
