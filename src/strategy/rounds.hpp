#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace envtune {

/// The order in which a round makes its `count` launches. Rounds count from 1.
std::vector<std::size_t> round_order(std::uint64_t seed, std::size_t round, std::size_t count);

/// A test costs time in proportion to the rounds so far, so later ones are spaced out to keep a run linear.
std::size_t next_round_to_test(std::size_t round);

}  // namespace envtune
