#include "strategy/plan/candidates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "errors.hpp"
#include "text/strings.hpp"

namespace envtune {

std::vector<Settings> alternatives_by_name(const Settings& given) {
  std::vector<Settings> groups;
  for (const auto& setting : given) {
    const auto group =
        std::ranges::find(groups, setting.name, [](const Settings& same) { return same.front().name; });
    if (group == groups.end()) {
      groups.push_back({setting});
    } else {
      add_once(*group, setting);
    }
  }
  return groups;
}

std::vector<Settings> combinations_of(const Settings& given) {
  std::vector<Settings> combinations(1);
  for (const auto& alternatives : alternatives_by_name(given)) {
    const bool may_stay = alternatives.front().is_parameter();
    if (combinations.size() * (alternatives.size() + (may_stay ? 1 : 0)) > most_candidates) {
      throw UsageError(
          fmt::format("these settings make more than {} candidates, which is the limit. try measures every "
                      "combination; use sweep for one setting at a time, or tune to search.",
                      most_candidates));
    }
    std::vector<Settings> longer;
    for (const auto& start : combinations) {
      if (may_stay) longer.push_back(start);
      for (const auto& setting : alternatives) longer.emplace_back(start).push_back(setting);
    }
    combinations = std::move(longer);
  }
  std::erase(combinations, Settings());
  return combinations;
}

std::vector<Settings> one_at_a_time(const Settings& given) {
  std::vector<Settings> singles;
  for (const auto& setting : each_once(given)) singles.push_back({setting});
  return singles;
}

}  // namespace envtune
