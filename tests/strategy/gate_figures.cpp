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

struct GateScenario {
  bool is_recheck = false;  // Of the baseline alone, against ten earlier launches.
  double noise = 0;
  double loss = 0;
};

double planted_time(const planted::Rules& rules, std::size_t launch, bool has_loss) {
  return planted::launch(rules, launch, [&](const planted::Condition&) { return has_loss; })->time;
}

EarlierRun ten_earlier_launches(const planted::Rules& rules) {
  EarlierMetric time{std::string(wall_time_metric), "s"};
  for (std::size_t i = 1; i <= 10; ++i) time.values.push_back(planted_time(rules, most_launches + i, false));
  return {.baseline = {time}};
}

// The strategy of try, on launches that take the planted program's time.
JudgedRun gate_on_planted(const GateScenario& scenario, std::size_t seed) {
  const auto rules = planted::parse_rules(
      fmt::format("seed {}\nnoise {}\nscale {} A=1", seed, scenario.noise, 1 + scenario.loss));
  JudgedRun judged{.complete = true};
  auto& run = judged.run;
  run.options.max_loss = 0.05;
  run.options.seed = seed;
  run.options.check.enabled = false;
  run.options.limits = {.max_launches = most_launches, .default_budget = false};
  run.options.limits.seeks_rare_failures = true;
  if (scenario.is_recheck) {
    run.earlier = ten_earlier_launches(rules);
  } else {
    run.plan.candidates.emplace_back().variation.settings = {{"A", "1"}};
  }
  ComparisonStrategy strategy(run);
  while (run.launches.size() < most_launches) {
    const auto request = strategy.next({run.launches.size()});
    if (!request) break;
    const Seconds time(
        planted_time(rules, run.launches.size() + 1, scenario.is_recheck || !request->is_baseline()));
    strategy.record(run.launches.emplace_back(Launch{.request = *request, .wall_time = time}));
  }
  judged.conclusion = strategy.conclude();
  return judged;
}

void print_gate_row(const GateScenario& scenario, std::size_t seeds) {
  using enum GateOutcome;
  std::map<GateOutcome, std::size_t> outcomes;
  std::vector<std::size_t> launches;
  for (std::size_t seed = 1; seed <= seeds; ++seed) {
    const auto judged = gate_on_planted(scenario, seed);
    ++outcomes[gate_of(judged)->outcome];
    launches.push_back(judged.run.launches.size());
  }
  std::ranges::sort(launches);
  fmt::print("| {} | {} | {} | {} | {} | {} | {} |\n", scenario.is_recheck ? "recheck" : "try",
             format_percent(scenario.noise), format_percent(scenario.loss), outcomes[passed],
             outcomes[failed], outcomes[undecided], launches[seeds / 2]);
}

}  // namespace
}  // namespace envtune::test

int main(int count, char** words) try {
  using namespace envtune;
  const auto seeds = std::max<std::int64_t>(parse_integer(count > 1 ? words[1] : "").value_or(200), 1);
  fmt::print(
      "| Gate | Noise | True loss | Passed | Failed | Undecided | Launches, median "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const bool is_recheck : {false, true}) {
    for (const double noise : {0.01, 0.05}) {
      for (const double loss : {0.0, 0.04, 0.05, 0.06, 1.7})
        test::print_gate_row({is_recheck, noise, loss}, static_cast<std::size_t>(seeds));
    }
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
