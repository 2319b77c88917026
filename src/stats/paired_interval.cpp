#include "stats/paired_interval.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include "stats/robust.hpp"

namespace envtune::stats {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// A confidence sequence: it holds every effect whose evidence (an e-value, averaged over a t test and a
// symmetry test) is below 1 / alpha.

/// The t test's weight in that average. The two sides of the symmetry test share the rest.
constexpr double t_share = 0.5;

/// One term of a weighted average of tests. The weights of a mixture add up to 1.
struct Component {
  double parameter;
  double weight;
};

/// The point between `kept` and `rejected` where `rejects` changes, erring towards `rejected`.
double boundary(double kept, double rejected, const auto& rejects) {
  constexpr double precision = 1e-3;
  constexpr int most_steps = 40;
  const double start = kept;
  for (int step = 0; step < most_steps; ++step) {
    if (std::abs(rejected - kept) <= precision * std::abs(kept - start)) break;
    const double middle = std::midpoint(kept, rejected);
    (rejects(middle) ? rejected : kept) = middle;
  }
  return rejected;
}

/// The likelihood ratio of the t statistic, for a mean that lies `distance` standard deviations
/// from the hypothesis, averaged over normal priors on the effect size.
double t_evidence(double distance, double rounds) {
  // Prior widths in standard deviations. They are large: the symmetry test finds small effects.
  constexpr std::array<Component, 6> priors{
      {{0.7, 0.17}, {3, 0.27}, {9, 0.36}, {27, 0.13}, {81, 0.05}, {1000, 0.02}}};
  const double unexplained = 1 / (1 + distance * distance);
  double evidence = 0;
  for (const auto [width, weight] : priors) {
    const double shrink = 1 / (1 + rounds * width * width);
    evidence += weight * std::sqrt(shrink) * std::pow(shrink + (1 - shrink) * unexplained, -rounds / 2);
  }
  return evidence;
}

/// How many standard deviations from the mean the t test rejects by itself.
double t_radius(double rounds, double alpha) {
  constexpr double widest = 1e4;
  const auto rejects = [&](double distance) { return t_share * t_evidence(distance, rounds) >= 1 / alpha; };
  double far = 1;
  while (far < widest && !rejects(far)) far *= 4;
  return far < widest ? boundary(0, far, rejects) : infinity;
}

struct Moments {
  double mean;
  double deviation;
};

/// Sums are taken about `centre`, so that identical values give exactly no deviation.
Moments moments(std::span<const double> differences, double centre) {
  const auto rounds = static_cast<double>(differences.size());
  double offset = 0;
  for (const double difference : differences) offset += difference - centre;
  const double mean = centre + offset / rounds;
  double squares = 0;
  for (const double difference : differences) squares += (difference - mean) * (difference - mean);
  return {mean, std::sqrt(squares / rounds)};
}

/// Evidence that differences tend to fall on `side` (1 or -1) of `hypothesis`: a mixture of betting
/// martingales. The payoff is an odd, bounded function, so its mean is 0 under any symmetric noise.
double symmetry_evidence(std::span<const double> differences, std::span<const double> spreads,
                         double hypothesis, double side) {
  constexpr double full_payoff_in_spreads = 1.5;
  std::array<Component, 4> bets{{{0.8, 0.55}, {0.45, 0.27}, {0.18, 0.12}, {0.05, 0.06}}};
  for (std::size_t round = 0; round < differences.size(); ++round) {
    const double cap = std::max(full_payoff_in_spreads * spreads[round], std::numeric_limits<double>::min());
    const double excess = side * (differences[round] - hypothesis);
    const double payoff = std::copysign(std::min(std::abs(excess), cap) / cap, excess);
    for (auto& [stake, wealth] : bets) wealth *= 1 + stake * payoff;
  }
  double total = 0;
  for (const auto [stake, wealth] : bets) total += wealth;
  return total;
}

/// A program with two speeds can repeat the same difference by chance, which looks like zero noise.
/// The chance is at most 1/4 a round for each sign: 0.8% for four rounds, 0.2% for five.
bool has_too_few_rounds(std::span<const double> differences, double alpha) {
  constexpr double chance_of_four_repeats = 2.0 / 256;
  if (differences.size() != 4) return differences.size() < 4;
  const auto [least, most] = std::ranges::minmax(differences);
  return alpha < chance_of_four_repeats && least != most;
}

}  // namespace

bool Estimate::bounded() const { return std::isfinite(low) && std::isfinite(high); }

void PairedInterval::add(double difference) {
  constexpr std::size_t window = 48;  // keeps a round's cost constant, and follows changing noise
  const auto earlier = std::span(differences_).last(std::min(window, count()));
  spreads_.push_back(earlier.empty() ? 0 : robust_spread(earlier));
  differences_.push_back(difference);
}

Estimate PairedInterval::estimate(double alpha) const {
  const double centre = differences_.empty() ? 0 : robust_centre(differences_);
  if (has_too_few_rounds(differences_, alpha)) return {centre, -infinity, infinity};

  const auto rounds = static_cast<double>(count());
  const double radius = t_radius(rounds, alpha);
  if (std::isinf(radius)) return {centre, -infinity, infinity};
  const Moments sample = moments(differences_, centre);
  if (sample.deviation == 0) return {centre, centre, centre};

  const auto bound = [&](double side) {
    // Outliers on one side pull the mean off the centre; the t test starts from the outer one.
    const double start = side > 0 ? std::max(centre, sample.mean) : std::min(centre, sample.mean);
    const auto rejects = [&](double hypothesis) {
      const double distance = std::max(0.0, side * (hypothesis - start) / sample.deviation);
      const double symmetry = symmetry_evidence(differences_, spreads_, hypothesis, -side);
      return t_share * t_evidence(distance, rounds) + (1 - t_share) / 2 * symmetry >= 1 / alpha;
    };
    return boundary(centre, start + side * radius * sample.deviation, rejects);
  };
  return {centre, bound(-1), bound(1)};
}

std::optional<std::size_t> PairedInterval::rounds_to_settle(double margin, double alpha) const {
  const Estimate now = estimate(alpha);
  if (now.beyond(margin) || now.within(margin)) return 0;
  // A centre right at the margin would forecast endless rounds, although it will move.
  return rounds_to_narrow(std::max(std::abs(std::abs(now.centre) - margin), margin / 2), alpha);
}

std::optional<std::size_t> PairedInterval::rounds_to_narrow(double distance, double alpha) const {
  constexpr std::size_t too_many = 1'000'000;
  const Estimate now = estimate(alpha);
  const std::size_t rounds = count();
  if (!now.bounded()) return std::nullopt;
  const auto radius = [alpha](std::size_t total) { return t_radius(static_cast<double>(total), alpha); };
  // Outliers widen only an early interval, so the forecast is limited by the robust spread.
  double spread = (now.high - now.low) / 2 / radius(rounds);
  if (const double robust = robust_spread(differences_); robust > 0) spread = std::min(spread, 1.5 * robust);
  for (std::size_t total = rounds + 1; total < too_many; total += 1 + total / 10) {
    if (spread * radius(total) < distance) return total - rounds;
  }
  return std::nullopt;
}

std::size_t fewest_rounds_for_bounds(double alpha) {
  PairedInterval interval;
  while (!interval.estimate(alpha).bounded()) interval.add(static_cast<double>(interval.count()));
  return interval.count();
}

}  // namespace envtune::stats
