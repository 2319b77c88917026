// gate_figures [SEEDS]: how often --max-loss 5 --max-launches 400 passes and fails, for docs/figures.md.

#include <fmt/format.h>

#include <cstdio>
#include <map>

#include "planted/planted.hpp"
#include "run/gate.hpp"
#include "strategy/compare/comparison_strategy.hpp"

namespace envtune::test {
namespace {

constexpr std::size_t most_launches = 400;

// The strategy of try, on launches that take the planted program's time.
JudgedRun gate_on_planted(double loss, double noise, std::size_t seed) {
  const auto rules =
      planted::parse_rules(fmt::format("seed {}\nnoise {}\nscale {} A=1", seed, noise, 1 + loss));
  JudgedRun judged{.complete = true};
  auto& run = judged.run;
  run.options.max_loss = 0.05;
  run.options.seed = seed;
  run.options.check.enabled = false;
  run.options.limits = {.max_launches = most_launches, .default_budget = false};
  run.plan.candidates.emplace_back().variation.settings = {{"A", "1"}};
  ComparisonStrategy strategy(run);
  while (run.launches.size() < most_launches) {
    const auto request = strategy.next({run.launches.size()});
    if (!request) break;
    const auto holds = [&](const planted::Condition&) { return !request->is_baseline(); };
    const Seconds time(planted::launch(rules, run.launches.size() + 1, holds)->time);
    strategy.record(run.launches.emplace_back(Launch{.request = *request, .wall_time = time}));
  }
  judged.conclusion = strategy.conclude();
  return judged;
}

void print_gate_row(double loss, double noise, std::size_t seeds) {
  using enum GateOutcome;
  std::map<GateOutcome, std::size_t> outcomes;
  std::vector<std::size_t> launches;
  for (std::size_t seed = 1; seed <= seeds; ++seed) {
    const auto judged = gate_on_planted(loss, noise, seed);
    ++outcomes[gate_of(judged)->outcome];
    launches.push_back(judged.run.launches.size());
  }
  std::ranges::sort(launches);
  fmt::print("| {} | {} | {} | {} | {} | {} |\n", format_percent(noise), format_percent(loss),
             outcomes[passed], outcomes[failed], outcomes[undecided], launches[seeds / 2]);
}

}  // namespace
}  // namespace envtune::test

int main(int count, char** words) try {
  using namespace envtune;
  const auto seeds = std::max<std::int64_t>(parse_integer(count > 1 ? words[1] : "").value_or(200), 1);
  fmt::print(
      "| Noise | True loss | Passed | Failed | Undecided | Launches, median |\n|---|---|---|---|---|---|\n");
  for (const double noise : {0.01, 0.05}) {
    for (const double loss : {0.0, 0.04, 0.05, 0.06, 1.7})
      test::print_gate_row(loss, noise, static_cast<std::size_t>(seeds));
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
