// bisect_figures [SEEDS [TEXT]]: the table in docs/figures.md, or its rows that hold TEXT.

#include <fmt/format.h>

#include <cstdio>

#include "strategy/bisect/simulation.hpp"
#include "text/strings.hpp"

namespace envtune::test {
namespace {

struct Scenario {
  std::string_view title;
  std::vector<std::size_t> sizes;  // Of its causes.
  Fault fault;
};

std::vector<Scenario> scenarios() {
  using enum Symptom;
  return {
      {"A failure, from one variable", {1}, {}},
      {"from two together", {2}, {}},
      {"from three together", {3}, {}},
      {"from either of two", {1, 1}, {}},
      {"from one, in 1 launch of 3", {1}, {.rate = 1.0 / 3}},
      {"from two together, in 1 launch of 3", {2}, {.rate = 1.0 / 3}},
      {"from one, in 1 launch of 2", {1}, {.rate = 0.5}},
      {"from one, in 4 launches of 5", {1}, {.rate = 0.8}},
      {"A changed result, from one", {1}, {.symptom = changes_result}},
      {"from two together", {2}, {.symptom = changes_result}},
      {"from one, in 1 launch of 3", {1}, {.symptom = changes_result, .rate = 1.0 / 3}},
      {"from one, by 10%, with noise of 1%",
       {1},
       {.symptom = changes_result, .size = 1.1, .loss_noise = 0.01}},
      {"Twice as slow, from one, with noise of 3%", {1}, {.symptom = slower, .noise = 0.03}},
      {"from two together", {2}, {.symptom = slower, .noise = 0.03}},
      {"from one, in 1 launch of 3", {1}, {.symptom = slower, .rate = 1.0 / 3, .noise = 0.03}},
      {"from one, and 1 launch in 20 stalls", {1}, {.symptom = slower, .noise = 0.03, .stall_rate = 0.05}},
      {"from one, in 1 launch of 3, and 1 in 30 stalls",
       {1},
       {.symptom = slower, .rate = 1.0 / 3, .noise = 0.03, .stall_rate = 1.0 / 30}},
      {"20% slower, from one, with noise of 5%", {1}, {.symptom = slower, .size = 1.2, .noise = 0.05}},
      {"10% slower, from one, with noise of 5%", {1}, {.symptom = slower, .size = 1.1, .noise = 0.05}},
      {"No cause, with noise of 10%", {}, {.noise = 0.1}},
      {"No cause, and 1 launch in 10 stalls", {}, {.noise = 0.03, .stall_rate = 0.1}}};
}

void print_row(Scenario scenario, std::size_t seeds) {
  std::size_t right = 0;
  std::size_t innocent = 0;
  std::vector<std::size_t> launches;
  for (std::size_t seed = 0; seed < seeds; ++seed) {
    const auto& causes = scenario.fault.causes = random_causes(scenario.sizes, seed);
    const auto result = bisect_fault(scenario.fault, seed);
    const auto is_planted = [&](const Places& found) { return has(causes, found); };
    right += static_cast<std::size_t>(result.causes == causes &&
                                      result.found.symptom.has_value() != causes.empty());
    innocent += static_cast<std::size_t>(!std::ranges::all_of(result.causes, is_planted));
    launches.push_back(result.launches);
  }
  std::ranges::sort(launches);
  fmt::print("| {} | {} | {} | {} | {} |\n", scenario.title, right, innocent, launches[seeds / 2],
             launches.back());
}

}  // namespace
}  // namespace envtune::test

int main(int count, char** words) try {
  using namespace envtune;
  const auto seeds = std::max<std::int64_t>(parse_integer(count > 1 ? words[1] : "").value_or(200), 1);
  fmt::print("| The program | Right | Wrong cause | Launches, median | Most |\n|---|---|---|---|---|\n");
  for (const auto& scenario : test::scenarios()) {
    if (count < 3 || contains(scenario.title, words[2]))
      test::print_row(scenario, static_cast<std::size_t>(seeds));
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
