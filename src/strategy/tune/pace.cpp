#include "strategy/tune/pace.hpp"

#include <algorithm>
#include <cmath>

#include "stats/robust.hpp"

namespace envtune::tune {
namespace {

constexpr Seconds default_budget{600};
/// Beyond this the search learns little.
constexpr double most_launches = 1000;

}  // namespace

void Pace::learn(const Launch& launch) {
  constexpr double newest_weight = 0.3;
  overhead_ += newest_weight * (launch.ended - last_ended_ - launch.wall_time - overhead_);
  last_ended_ = launch.ended;
  if (launch.failure || launch.request.is_warmup()) return;
  if (launch.request.is_baseline()) baseline_seconds_.push_back(launch.wall_time.count());
  fastest_ = std::min(fastest_, launch.wall_time);
}

Seconds Pace::typical_launch() const {
  constexpr Seconds least{1e-4};
  return std::max(least,
                  overhead_ + Seconds(baseline_seconds_.empty() ? 0 : stats::median(baseline_seconds_)));
}

std::size_t Pace::launches_left(const Spent& spent) const {
  const Limits& limits = options_->limits;
  const auto used = static_cast<double>(spent.launches);
  // Confirming rounds that the user demands must not use up what is meant for the search.
  const double demanded = 2 * (static_cast<double>(limits.min_runs) - 1);
  double left = most_launches + demanded - used;
  if (limits.max_launches) left = std::min(left, static_cast<double>(*limits.max_launches) - used);
  if (limits.budget) left = std::min(left, (*limits.budget - spent.time) / typical_launch());
  if (limits.default_budget) {
    // However slow the program, it gets enough launches to find and confirm a large effect.
    const double enough = demanded + std::min(60.0, 24 + 2 * static_cast<double>(knobs_));
    left = std::min(left, std::max(enough - used, (default_budget - spent.time) / typical_launch()));
  }
  return static_cast<std::size_t>(std::max(left, 0.0));
}

std::size_t Pace::reserve(const Spent& spent, double saving, double noise) const {
  constexpr double rounds_at_noise_level = 20;  // for a saving as large as the noise
  constexpr double largest_share = 0.3;
  const auto whole_run = static_cast<double>(spent.launches + launches_left(spent));
  // A longer run can afford rounds to spare, against an outlier.
  const double rounds =
      1 + whole_run / 30 + rounds_at_noise_level * std::pow(noise / std::max(saving, noise / 10), 2);
  auto launches = 2 * static_cast<std::size_t>(std::min(rounds, largest_share * whole_run / 2));

  const Limits& limits = options_->limits;
  if (limits.max_runs) launches = std::min(launches, 2 * *limits.max_runs);
  // A launch's time is only an estimate, so a budget in seconds gets a round to spare.
  return std::max({launches, 2 * limits.min_runs, fewest_confirming_launches}) + (limits.budget ? 2 : 0);
}

std::optional<Seconds> Pace::cutoff(bool judged_by_wall_time) const {
  if (baseline_seconds_.empty()) return std::nullopt;
  const Seconds baseline(stats::median(baseline_seconds_));
  // The added seconds absorb a hiccup of the machine during a short launch.
  if (judged_by_wall_time) return std::max(3 * fastest_, 1.5 * baseline) + Seconds(0.5);
  // A slow start may buy a better metric, so be more patient, or as patient as the user says.
  if (options_->limits.timeout) return std::nullopt;
  return 3 * baseline + Seconds(3);
}

bool can_confirm_within(const Limits& limits) {
  return (!limits.max_runs || 2 * *limits.max_runs >= fewest_confirming_launches) &&
         (!limits.max_launches ||
          *limits.max_launches >= limits.warmup + shortest_search + fewest_confirming_launches);
}

}  // namespace envtune::tune
