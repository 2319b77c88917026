#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <utility>

#include "errors.hpp"
#include "report/notes.hpp"
#include "report/reasons.hpp"
#include "strategy/tune/knob_set.hpp"
#include "strategy/tune/simulation.hpp"
#include "support/catch.hpp"
#include "text/strings.hpp"

namespace envtune::test {
namespace {

constexpr auto two_gains = "noise 0.01\nscale 0.7 K1=1\nscale 0.9 K3=2\n";

long count_phase(const Simulation& simulation, Phase phase) {
  return std::ranges::count(simulation.launches, phase,
                            [](const Launch& launch) { return launch.request.phase; });
}

std::string charges_in(const Tuning& tuning) {
  std::string charges;
  for (const Culprit& culprit : tuning.culprits)
    charges += describe(culprit.variation) + ' ' + reason_of(culprit) + '\n';
  return charges;
}

TEST_CASE("it stops early, and reports a confirmed gain with each setting's share") {
  Simulation simulation(two_gains, 1, 5);
  const Tuning tuning = simulation.run();
  CHECK(simulation.launches.size() < 90);
  CHECK(count_phase(simulation, Phase::confirm) >= 4);
  REQUIRE(answer_of(tuning) == Answer{"K1=1", "K3=2"});
  CHECK(tuning.best[0].share == Approx(std::log(0.7) / std::log(0.63)).margin(0.03));
  CHECK(tuning.best[0].share + tuning.best[1].share == Approx(1));
  CHECK(tuning.objective.gain->low < 1 / 0.63);
  CHECK(tuning.objective.gain->high > 1 / 0.63);
  CHECK(tuning.checked);
}

TEST_CASE("a gain far above the noise is confirmed in fewer rounds than one near it") {
  const auto rounds_for = [](const std::string& factor) {
    Simulation simulation("noise 0.02\nscale " + factor + " K1=1", 1, 3, 1);
    const Tuning tuning = simulation.run();
    CHECK(answer_of(tuning) == Answer{"K1=1"});
    return tuning.rounds;
  };
  CHECK(rounds_for("0.4") <= 3);
  CHECK(rounds_for("0.95") >= 8);
}

TEST_CASE("a large gain that no launches were left to confirm is named, and the run is not settled") {
  Simulation simulation("noise 0.01\nscale 0.5 K0=1", 1, 1, 1);
  simulation.options.limits.max_launches = 6;
  const Tuning tuning = simulation.run();
  CHECK(tuning.best.empty());
  CHECK_FALSE(tuning.settled);
  CHECK_THAT(describe(tuning.unconfirmed), mentions("K0=1"));
}

TEST_CASE("a gain that fresh launches do not show is not recommended") {
  Simulation simulation(two_gains, 1, 5);
  simulation.tamper = [](Launch& launch) {
    if (launch.request.phase == Phase::confirm) launch.wall_time = Seconds(1);
  };
  const Tuning tuning = simulation.run();
  CHECK(tuning.best.empty());
  CHECK_THAT(reason_of(tuning), mentions("fresh launches showed no gain"));
}

TEST_CASE("an outlier among the last confirming launches does not cost the answer") {
  Simulation simulation("noise 0.01\nscale 0.8 K1=1", 1, 3);
  simulation.options.limits.max_runs = 9;
  simulation.tamper = [](Launch& launch) {
    if (launch.request.round == 2 && !launch.request.is_baseline()) launch.wall_time *= 2;
  };
  const Tuning tuning = simulation.run();
  CHECK(answer_of(tuning) == Answer{"K1=1"});
  CHECK(tuning.objective.gain->low > 1.15);
}

TEST_CASE("a resumed run makes the launches that it would have made") {
  Simulation whole(two_gains, 2, 5);
  whole.run();
  Simulation resumed(two_gains, 2, 5);
  const Tuning so_far = resumed.run(20);
  CHECK(so_far.best.empty());
  CHECK_THAT(describe(so_far.unconfirmed), mentions("K1=1"));
  resumed.run();
  const auto settings = [](const Launch& launch) { return launch.request.variation.settings; };
  CHECK(std::ranges::equal(whole.launches, resumed.launches, {}, settings, settings));
}

TEST_CASE("a confirming round that an interruption cuts in two is left unpaired") {
  Simulation simulation(two_gains, 2, 5);
  simulation.options.limits.min_runs = 6;
  simulation.options.limits.max_runs = 6;
  simulation.run();
  CHECK(count_phase(simulation, Phase::confirm) == 12);
  simulation.launches.pop_back();
  const Tuning tuning = simulation.run();
  CHECK(tuning.rounds == 6);
  CHECK_THAT(reason_of(tuning), mentions("6 fresh rounds"));
  CHECK(count_phase(simulation, Phase::confirm) == 14);
}

TEST_CASE("confirming rounds that the user demands leave the search its launches") {
  Simulation simulation(two_gains, 1, 5);
  simulation.options.limits = {.min_runs = 500, .max_runs = 500};
  simulation.run(30);
  CHECK(count_phase(simulation, Phase::search) > 20);
}

TEST_CASE("a budget in seconds leaves time to confirm") {
  Simulation simulation(two_gains, 3, 10);
  simulation.options.limits.budget = Seconds(40);
  CHECK(answer_of(simulation.run()) == Answer{"K1=1", "K3=2"});
}

TEST_CASE("the default budget lets a slow program finish") {
  Simulation simulation(two_gains, 3, 6);
  simulation.options.limits.default_budget = true;
  simulation.tamper = [](Launch& launch) { launch.wall_time *= 300; };
  CHECK(answer_of(simulation.run()) == Answer{"K1=1", "K3=2"});
  CHECK(simulation.launches.size() <= 40);
}

TEST_CASE("it names what crashes, hangs or changes the result, and cuts a hang short") {
  Simulation simulation(std::string(two_gains) + "crash 0 K0=1\nscale 1e6 K2=2\nwrong 0.5 K4=1", 4, 6);
  const Tuning tuning = simulation.run();
  CHECK(answer_of(tuning) == Answer{"K1=1", "K3=2"});
  CHECK(std::ranges::max(simulation.launches, {}, &Launch::wall_time).wall_time < Seconds(4));
  CHECK(tuning.culprits.size() == 3);
  CHECK_THAT(charges_in(tuning),
             mentions("K0=1 fails") && mentions("K2=2 hangs") && mentions("K4=1 changes the result"));
}

TEST_CASE("a setting that fails only now and then is not recommended") {
  Simulation simulation(two_gains, GENERATE(1U, 2U, 3U), 5);
  int launches_with_it = 0;
  simulation.tamper = [&](Launch& launch) {
    if (sets(launch, "K3=2") && ++launches_with_it % 4 == 0) launch.failure = Failure{.cause = "it crashed"};
  };
  const Tuning tuning = simulation.run();
  CHECK(answer_of(tuning) == Answer{"K1=1"});
  CHECK_THAT(charges_in(tuning), mentions("K3=2"));
}

TEST_CASE("a variable that fails now and then is not recommended with a value that has not failed yet",
          "[statistical]") {
  constexpr auto rules =
      "noise 0.02\nscale 0.75 K0=1\nscale 0.87 K1=1\nscale 0.84 K1=2\nscale 0.81 K1=3\nscale 0.78 K1=4";
  Simulation simulation(rules, GENERATE(range(1U, 9U)), 3, 4);
  simulation.options.limits.max_launches = 60;
  int launches_with_it = 0;
  simulation.tamper = [&](Launch& launch) {
    if (contains(describe(launch.request.variation), "K1=") && ++launches_with_it % 4 == 0)
      launch.failure = Failure{.cause = "it crashed"};
  };
  CHECK(answer_of(simulation.run()) == Answer{"K0=1"});
}

TEST_CASE("a favourite that fails once is withheld when the limit leaves too few launches to clear it") {
  Simulation simulation(two_gains, 1, 5);
  simulation.options.limits.max_launches = 60;
  simulation.tamper = [](Launch& launch) {
    if (launch.request.round == 1 && !launch.request.is_baseline())
      launch.failure = Failure{.cause = "it crashed"};
  };
  const Tuning tuning = simulation.run();
  CHECK(tuning.best.empty());
  CHECK(describe(tuning.unconfirmed) == "K1=1 K3=2");
}

TEST_CASE("one failure, whenever it comes, costs neither the answer nor a setting's good name",
          "[statistical]") {
  for (std::size_t failing = 3; failing < 40; failing += 3) {
    CAPTURE(failing);
    Simulation simulation(two_gains, 1, 4, 2);
    simulation.tamper = [&](Launch& launch) {
      if (simulation.launches.size() == failing && !launch.request.is_baseline())
        launch.failure = Failure{.cause = "it crashed"};
    };
    const Tuning tuning = simulation.run();
    CHECK(answer_of(tuning) == Answer{"K1=1", "K3=2"});
    CHECK_THAT(charges_in(tuning), !mentions("K"));
  }
}

TEST_CASE("a favourite that fails once is confirmed at length, and the answer tells of it") {
  Simulation simulation(two_gains, 1, 5);
  simulation.tamper = [](Launch& launch) {
    if (launch.request.round == 2 && !launch.request.is_baseline())
      launch.failure = Failure{.cause = "it crashed"};
  };
  const Tuning tuning = simulation.run();
  CHECK_THAT(reason_of(tuning), mentions("16 fresh rounds"));
  CHECK_THAT(join(describe(tuning.notes), " "),
             mentions("One launch with these settings went wrong") && mentions("it crashed"));
}

TEST_CASE("a favourite that fails twice is named and withheld, and the search ends") {
  Simulation simulation("noise 0.01\nscale 0.5 K0=1", 1, 1, 1);
  simulation.tamper = [](Launch& launch) {
    if (launch.request.round >= 2 && !launch.request.is_baseline())
      launch.failure = Failure{.cause = "it crashed"};
  };
  const Tuning tuning = simulation.run();
  CHECK(tuning.best.empty());
  CHECK_THAT(charges_in(tuning), mentions("K0=1 may be why a launch failed: it crashed"));
  CHECK(simulation.launches.size() < 40);
}

TEST_CASE("when a value is withheld, its variable's next best takes its place") {
  Simulation simulation("noise 0.01\nscale 0.7 K0=1\nscale 0.8 K0=2", 1, 2);
  simulation.tamper = [](Launch& launch) {
    if (launch.request.phase == Phase::confirm && sets(launch, "K0=1")) launch.checked_text = "43";
  };
  const Tuning tuning = simulation.run();
  CHECK(answer_of(tuning) == Answer{"K0=2"});
  CHECK_THAT(charges_in(tuning), mentions("K0=1 may change the result"));
}

TEST_CASE("a setting that once changed the result on its own is not recommended") {
  Simulation simulation("noise 0.01\nscale 0.7 K0=1", 1, 1, 1);
  int launches_with_it = 0;
  simulation.tamper = [&](Launch& launch) {
    if (sets(launch, "K0=1") && ++launches_with_it == 3) launch.checked_text = "43";
  };
  CHECK(simulation.run().best.empty());
}

TEST_CASE("a result that wobbles is told from one that changes") {
  const unsigned seed = GENERATE(1U, 2U, 3U);
  Simulation simulation(std::string(two_gains) + "wrong 0.5 K4=1", seed, 5);
  std::mt19937 random(seed);
  simulation.tamper = [&](Launch& launch) {
    launch.checked_text =
        *launch.checked_text + ".0000" + std::to_string(std::binomial_distribution(1000, 0.5)(random));
  };
  CHECK(answer_of(simulation.run()) == Answer{"K1=1", "K3=2"});
}

TEST_CASE("a cold compile is never a sample") {
  Simulation simulation(two_gains, 5, 5);
  simulation.plan.private_caches = {{"CACHE", {"K1"}}};
  bool compiled = false;
  simulation.tamper = [&](Launch& launch) {
    if (sets(launch, "K1=1") && !std::exchange(compiled, true)) launch.wall_time = Seconds(500);
  };
  CHECK(answer_of(simulation.run()) == Answer{"K1=1", "K3=2"});
  CHECK(count_phase(simulation, Phase::warmup) == 3);
  CHECK(std::ranges::none_of(simulation.launches,
                             [](const Launch& launch) { return launch.failure.has_value(); }));
}

TEST_CASE("a setting that only makes launches long is tried less than the others") {
  Simulation simulation(two_gains, 1, 8, 1);
  simulation.options.objective = Objective{.name = "step"};
  simulation.options.limits.max_launches = 50;
  simulation.tamper = [](Launch& launch) {
    launch.metrics = {{.name = "step", .printed = std::to_string(launch.wall_time.count())}};
    launch.wall_time = Seconds(sets(launch, "K0=1") ? 30 : 10);
  };
  CHECK(answer_of(simulation.run()) == Answer{"K1=1"});
  const auto launches_with = [&](const std::string& setting) {
    return std::ranges::count_if(simulation.launches,
                                 [&](const Launch& launch) { return sets(launch, setting); });
  };
  CHECK(launches_with("K0=1") < launches_with("K5=1"));
}

TEST_CASE("launches that do not fit the plan are refused") {
  Simulation simulation(two_gains, 1, 5);
  simulation.run(10);
  simulation.plan.knobs.pop_back();
  CHECK_THROWS_AS(simulation.run(), UsageError);
}

TEST_CASE("keys of one variable combine with each other and with the caller's") {
  const auto key = [](const std::string& name, const std::string& value) {
    return Knob{.choices = {{"CONF", value}}, .key = name, .separator = ",", .assign = ":"};
  };
  // The caller has CONF=own:[1,2],a:0.
  const tune::KnobSet knobs(
      {key("a", "own:[1,2],a:1"), key("b", "own:[1,2],a:0,b:2"), {.choices = {{"CONF", std::nullopt}}}});
  CHECK(knobs.settings_of(tune::Combination{0, 0, 1}) == Settings{{"CONF", "own:[1,2],a:0,b:2"}});
  CHECK(knobs.settings_of(tune::Combination{0, 1, 1}) == Settings{{"CONF", "own:[1,2],a:1,b:2"}});
  CHECK(knobs.settings_of(tune::Combination{1, 0, 0}) == Settings{{"CONF", std::nullopt}});
  CHECK(knobs.settings_of(tune::Combination{1, 1, 1}) == Settings{{"CONF", "a:1,b:2"}});
}

TEST_CASE("numbers are searched in their order") {
  const tune::KnobSet knobs({Knob{.choices = {{"N", "16"}, {"N", "2"}, {"N", "4"}}}});
  CHECK(knobs.settings_of(tune::Combination{1}) == Settings{{"N", "2"}});
  CHECK(knobs.settings_of(tune::Combination{3}) == Settings{{"N", "16"}});
}

}  // namespace
}  // namespace envtune::test
