#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "run/options.hpp"
#include "strategy/strategy.hpp"

namespace envtune::tune {

/// What the launches so far say about time: how many more fit, and when one is hopelessly slow.
class Pace {
 public:
  /// `options` must outlive it.
  Pace(const Options& options, std::size_t knobs) : options_(&options), knobs_(knobs) {}

  void learn(const Launch& launch);

  /// Within the user's limits, or the default budget if there are none.
  [[nodiscard]] std::size_t launches_left(const Spent& spent) const;

  /// How many launches to keep for confirming a `saving` amid that much `noise`.
  [[nodiscard]] std::size_t reserve(const Spent& spent, double saving, double noise) const;

  [[nodiscard]] std::optional<Seconds> cutoff(bool judged_by_wall_time) const;

  [[nodiscard]] Seconds typical_launch() const;

 private:
  const Options* options_;
  std::size_t knobs_;
  std::vector<double> baseline_seconds_;
  Seconds fastest_ = Seconds::max();
  Seconds overhead_{};  // between launches: --prepare, and envtune's own work
  Seconds last_ended_{};
};

/// In launches: the baseline, and one setting.
constexpr std::size_t shortest_search = 2;

/// No interval has bounds before two rounds.
constexpr std::size_t fewest_confirming_launches = 4;

[[nodiscard]] bool can_confirm_within(const Limits& limits);

}  // namespace envtune::tune
