#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

// Finds which of the differences bring a symptom. It sees only numbers; docs/reference/bisect.md has the
// method.
namespace envtune::bisect {

/// The differences that have the bad side's value, by their place in the list and in that order.
using Mixture = std::vector<std::size_t>;

/// The evidence that answers one question of the search. It is what a launch gives where nothing varies.
constexpr double decisive_weight = 2.5;

/// What one launch says of its mixture.
struct Trial {
  Mixture mixture;
  double weight = 0;            ///< The log of how much likelier it is if the mixture has the symptom.
  bool goes_otherwise = false;  ///< It went wrong in another way, which may have hidden the symptom.
};

struct TrialsPerMixture {
  std::size_t least = 1;
  std::size_t most = 80;
  bool vary = false;  ///< Noise or chance is at work.
};

struct SearchState {
  enum class Rest { unknown, clear, goes_otherwise, has_symptom };

  std::optional<Mixture> wanted;  ///< To launch next. Nothing when the search is over.
  bool is_confirming = false;
  std::vector<Mixture> causes;  ///< No two share a difference. The smallest comes first.
  Mixture suspects;             ///< While one is sought: they hold a part of it at least.
  Mixture remainder;            ///< All that is in no cause.
  Rest rest = Rest::unknown;    ///< What the remainder does.
};

/// Searches from the start, as far as the trials answer its questions. So a later trial can overturn any
/// earlier answer. The whole list is taken to have the symptom.
SearchState search_causes(std::size_t differences, std::span<const Trial> trials, TrialsPerMixture limits);

}  // namespace envtune::bisect
