#include "strategy/rounds.hpp"

#include <algorithm>
#include <numeric>

#include "stats/random.hpp"

namespace envtune {

std::vector<std::size_t> round_order(std::uint64_t seed, std::size_t round, std::size_t count) {
  // The second round mirrors the first. Otherwise one run in eight would keep one order for four rounds,
  // and steady drift would look like a noiseless effect.
  const bool mirrored = round == 2;
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  stats::Random random(seed * odd_multiplier + (mirrored ? 1 : round));
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  if (mirrored) std::ranges::reverse(order);
  return order;
}

std::size_t next_round_to_test(std::size_t round) {
  constexpr std::size_t rounds_tested_each = 200;
  return round + (round < rounds_tested_each ? 1 : round / 10);
}

}  // namespace envtune
