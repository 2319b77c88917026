#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace envtune::stats {

/// A point estimate and its confidence interval. Unknown bounds are infinite.
struct Estimate {
  double centre = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] bool bounded() const;
  /// Whether the whole interval lies on one side of [-margin, margin].
  [[nodiscard]] bool beyond(double margin) const { return low > margin || high < -margin; }
  [[nodiscard]] bool within(double margin) const { return low >= -margin && high <= margin; }
};

/// A confidence interval for the centre of paired differences that stays valid when read after every round.
///
/// Each difference must be symmetric about the true effect, which shuffling a round ensures. Feed
/// it log-ratios to compare speeds, or plain differences to compare results. See docs/reference/method.md.
class PairedInterval {
 public:
  /// `difference` must be finite.
  void add(double difference);

  [[nodiscard]] std::size_t count() const { return differences_.size(); }
  [[nodiscard]] const std::vector<double>& differences() const { return differences_; }

  /// The chance that any of the intervals read at this `alpha` misses the effect is at most
  /// `alpha`. Bounds are finite from the fourth round, or the fifth when alpha is below 0.8% and
  /// the differences vary.
  [[nodiscard]] Estimate estimate(double alpha) const;

  /// About how many more rounds would put the interval wholly beyond or within the margin, if its centre
  /// stays where it is. nullopt when it has no bounds yet, or would take millions.
  [[nodiscard]] std::optional<std::size_t> rounds_to_settle(double margin, double alpha) const;

  /// The same, until it reaches no further than `distance` from its centre.
  [[nodiscard]] std::optional<std::size_t> rounds_to_narrow(double distance, double alpha) const;

 private:
  std::vector<double> differences_;
  std::vector<double> spreads_;  // of the differences that came before each one
};

/// The first round after which differences that vary can have bounds.
[[nodiscard]] std::size_t fewest_rounds_for_bounds(double alpha);

}  // namespace envtune::stats
