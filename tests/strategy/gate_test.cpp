#include "run/gate.hpp"

#include "fake/fake_run.hpp"
#include "report/gate_words.hpp"
#include "report/reasons.hpp"
#include "report/recheck_words.hpp"
#include "report/run_json.hpp"
#include "run/requirements.hpp"
#include "strategy/compare/earlier_run.hpp"
#include "strategy/compare/least_limits.hpp"
#include "strategy/replay.hpp"
#include "support/catch.hpp"
#include "text/json.hpp"

namespace envtune::test {
namespace {

// Its time is COST times SCALE, and wavers by up to 1%.
FakeRun::Program costly_program() {
  return [launch = 0](const Environment& environment) mutable {
    const auto factor = [&](const char* name) { return std::stod(environment.get(name).value_or("1")); };
    const double time = factor("COST") * factor("SCALE") * (1 + 0.01 * std::sin(++launch * 2.4));
    return Behaviour{fmt::format("time: {:.5f}\nrate: {:.5f}\n", time, 1 / time)};
  };
}

FakeRun gated(std::string_view given, FakeRun::Program program = costly_program()) {
  FakeRun fake(Mode::try_settings, given, std::move(program));
  fake.options.invocation = {"try", "--runs", "3", "--out=run", "--", "./program"};
  fake.options.max_loss = 0.05;
  fake.options.check.enabled = false;
  return fake;
}

GateOutcome outcome_of_gate(const JudgedRun& judged) { return gate_of(judged)->outcome; }

FakeRun recheck_of(const JudgedRun& then, FakeRun::Program program = costly_program()) {
  auto fake = gated("", std::move(program));
  fake.options.objective = objective_to_recheck(then);
  fake.earlier = as_earlier_run(then);
  return fake;
}

JudgedRun ungated(std::string_view given, Mode mode = Mode::try_settings) {
  auto fake = gated(given);
  fake.options.mode = mode;
  fake.options.max_loss.reset();
  return fake.run();
}

TEST_CASE("a gate ends the run as soon as the loss is shown to be smaller or larger") {
  using enum GateOutcome;
  const auto [given, outcome] = GENERATE(table<std::string, GateOutcome>({{"COST=1", passed},
                                                                          {"COST=0.5", passed},
                                                                          {"COST=1.015", passed},
                                                                          {"COST=1.1", failed},
                                                                          {"COST=2.7", failed},
                                                                          {"COST=1 COST=2.7", failed}}));
  auto fake = gated(given);
  if (GENERATE(false, true)) fake.options.objective = Objective{"rate", R"(rate: (\S+))", Better::higher};
  const auto judged = fake.run();
  CAPTURE(given);
  CHECK(outcome_of_gate(judged) == outcome);
  for (const auto& candidate : judged.candidates()) CHECK(candidate.rounds <= 12);
}

TEST_CASE("a failure, a changed result or a missed requirement fails a gate, however fast") {
  auto fake = gated(GENERATE("BROKEN=1", "WRONG=1 FAST=1", "FAST=1"), typical_program);
  fake.options.check.enabled = true;
  if (fake.options.given.front().name == "FAST")
    fake.options.requirements = {*parse_requirement("time>=0.9")};
  const auto judged = fake.run();
  CHECK(outcome_of_gate(judged) == GateOutcome::failed);
  CHECK(gate_of(judged)->findings.front().cause == GateFinding::Cause::verdict);
}

TEST_CASE("every judged metric must pass, and the one that fails is named") {
  auto fake = gated("A=1", [](const Environment& environment) {
    return Behaviour{.out = "1234.5 tokens/s\n", .takes = Seconds(environment.has("A") ? 2 : 1)};
  });
  fake.options.objective.reset();
  CHECK_THAT(gate_words(fake.run())->answer, mentions("failed") && mentions("wall_time is 2.00× slower"));
}

TEST_CASE("stalls that take the average beyond the limit fail a gate") {
  auto fake = gated("A=1", [launch = 0](const Environment& environment) mutable {
    return Behaviour{environment.has("A") && ++launch % 4 == 0 ? "time: 9.0000\n" : "time: 1.0000\n"};
  });
  fake.options.limits = {.max_launches = 200, .default_budget = false};
  CHECK_THAT(gate_words(fake.run())->answer, mentions("failed") && mentions("stall"));
}

TEST_CASE("a gate looks for a rare failure before it passes, or says that it could not") {
  auto fake = gated("A=1", [launch = 0](const Environment& environment) mutable {
    const bool is_wrong = environment.has("A") && ++launch == 12;
    return Behaviour{is_wrong ? "time: 1.0000\nTraceback (most recent call last):\n" : "time: 1.0000\n"};
  });
  fake.options.check.enabled = true;
  const bool seeks = GENERATE(false, true);
  fake.options.limits = {.max_launches = 200, .default_budget = false, .seeks_rare_failures = seeks};
  const auto judged = fake.run();
  CHECK(outcome_of_gate(judged) == (seeks ? GateOutcome::failed : GateOutcome::passed));
  CHECK((find_note<note::FewLaunches>(judged.candidates().front().notes) == nullptr) == seeks);
}

TEST_CASE("a speed with too few digits gets no advice to run more, though wall time is open") {
  FakeRun fake(Mode::try_settings, "A=1", [launch = 0](const Environment&) mutable {
    return Behaviour{.out = "took 2.0 s\n", .takes = Seconds(2 + std::sin(++launch * 2.4))};
  });
  fake.options.objective.reset();
  fake.options.limits.max_runs = GENERATE(4U, 12U);
  CHECK_THAT(reason_of(fake.run().candidates().front()), mentions("too few digits") && !mentions("more run"));
}

TEST_CASE("a limit leaves a gate undecided, with the command that settles it") {
  auto fake = gated("COST=2.7");
  fake.options.limits.max_runs = 3;
  const auto words = *gate_words(fake.run());
  CHECK(words.outcome == GateOutcome::undecided);
  CHECK(words.command == "envtune try --max-launches 220 -- ./program");
}

TEST_CASE("too few digits leave a gate undecided at once, and more runs are not advised") {
  const auto judged = gated("A=1", [](const Environment&) { return Behaviour{"time: 2\n"}; }).run();
  CHECK(judged.run.launches.size() == 10);
  CHECK(outcome_of_gate(judged) == GateOutcome::undecided);
  CHECK_THAT(gate_words(judged)->advice, mentions("too few digits"));
}

TEST_CASE("--fail-if beside a gate waits for the verdict that it looks at") {
  auto fake = gated("COST=1.025");
  fake.options.limits = {.max_launches = 200, .default_budget = false};
  fake.options.max_loss = 0.5;
  fake.options.output.fail_if = {Verdict::worse};
  const auto judged = fake.run();
  CHECK(outcome_of_gate(judged) == GateOutcome::passed);
  CHECK(judged.candidates().front().verdict == Verdict::worse);
}

TEST_CASE("an interrupted gate is undecided, and its records alone give its end") {
  auto fake = gated("COST=1");
  fake.interrupt_at = 9;
  CHECK(outcome_of_gate(fake.run()) == GateOutcome::undecided);
  const auto judged = fake.run();
  CHECK(run_json(judged)["gate"]["outcome"] == "passed");
  CHECK(json_line(run_json(judge(parse_journal(fake.records, "/run")))) == json_line(run_json(judged)));
}

TEST_CASE("the least limits are those under which a verdict first shows") {
  const auto* given = GENERATE("COST=99", "COST=91 COST=92 COST=93 COST=94 COST=95 COST=96 COST=97");
  const auto least = least_limits_to_show(Verdict::worse, ungated(given).run);
  const auto all_are_worse = [&](const Limits& limits) {
    auto fake = gated(given);
    fake.options.limits = limits;
    const auto judged = fake.run();
    return std::ranges::all_of(judged.candidates(),
                               [](const auto& it) { return it.verdict == Verdict::worse; });
  };
  CHECK(all_are_worse({.max_runs = least.runs}));
  CHECK_FALSE(all_are_worse({.max_runs = least.runs - 1}));
  CHECK(all_are_worse({.max_launches = least.launches}));
  CHECK_FALSE(all_are_worse({.max_launches = least.launches - 1}));
}

TEST_CASE("a recheck measures the winners alone, and the baseline against then") {
  auto fake = recheck_of(ungated("COST=0.5 COST=2", GENERATE(Mode::sweep, Mode::tune)));
  fake.baseline.apply({"SCALE", "2"});
  fake.interrupt_at = 5;
  fake.run();
  const auto judged = fake.run();
  auto json = run_json(judge(parse_journal(fake.records, "/run")));
  REQUIRE(json["candidates"].size() == 1);
  CHECK(json["baseline_gain"].get<double>() == Approx(0.5).epsilon(0.02));
  CHECK_THAT(recheck_words(judged)->answer,
             mentions("COST=0.5 still helps") && mentions("slower than before"));
  CHECK_THAT(gate_words(judged)->answer, mentions("failed") && mentions("against the earlier run"));
}

TEST_CASE("without a winner, a recheck measures the baseline alone") {
  auto fake = recheck_of(ungated("COST=2"));
  const bool has_gate = GENERATE(false, true);
  if (!has_gate) fake.options.max_loss.reset();
  const auto judged = fake.run();
  CHECK(judged.candidates().empty());
  CHECK(judged.baseline()->metrics.front().gain->typical == Approx(1).epsilon(0.02));
  CHECK(recheck_words(judged)->answer == "No change in the baseline was found.");
  if (has_gate) CHECK(outcome_of_gate(judged) == GateOutcome::passed);
}

// Its banner is no result, and its loss varies.
FakeRun::Program program_with_checksum(std::string checksum) {
  return [checksum = std::move(checksum), launch = 0](const Environment&) mutable {
    return Behaviour{
        fmt::format("build b{0}\nloss: {0}{1}\nchecksum: {0}\ntime: 1.0000\n", checksum, ++launch)};
  };
}

TEST_CASE("a recheck tells when the baseline's result has changed, and its gate fails") {
  const auto [now, tolerance, has_changed] = GENERATE(
      table<std::string, double, bool>({{"42.0", 0, false}, {"42.1", 0, true}, {"42.1", 0.01, false}}));
  auto fake = recheck_of(FakeRun(Mode::try_settings, "A=1", program_with_checksum("42.0")).run(),
                         program_with_checksum(now));
  fake.options.check = {.tolerance = tolerance};
  const bool has_gate = GENERATE(false, true);
  if (!has_gate) fake.options.max_loss.reset();
  fake.run();
  const auto judged = judge(parse_journal(fake.records, "/run"));
  auto json = run_json(judged);
  CHECK(json["recheck"]["changed_result"].is_null() != has_changed);
  if (has_changed)
    CHECK_THAT(json["answer"].get<std::string>(), mentions("checksum was '42.0', and is '42.1'"));
  if (has_gate) CHECK(outcome_of_gate(judged) == (has_changed ? GateOutcome::failed : GateOutcome::passed));
}

TEST_CASE("a recheck converts a speed that is now printed in another unit") {
  FakeRun then(Mode::tune, "A=1", [](const Environment&) { return Behaviour{"step time: 800.0 ms\n"}; });
  then.options.objective.reset();
  const auto judged =
      recheck_of(then.run(), [](const Environment&) { return Behaviour{"step time: 1.600 s\n"}; }).run();
  CHECK(run_json(judged)["baseline_gain"].get<double>() == Approx(0.5));
}

TEST_CASE("a recheck names what has changed since") {
  Run run{.trace = TraceSummary{.libraries = {{"libcudart.so", "12.8"}, {"libc.so", "6"}}}};
  auto& then = run.earlier.emplace();
  then.segment = {.version = "1.0.0", .devices = two_cards(), .variables = {{"OMP_NUM_THREADS", "4"}}};
  then.libraries = {{"libcudart.so", "12.4"}, {"libc.so", "6"}};
  then.files = {{"train.py", "a"}};
  run.options.program.files = {{"train.py", "b"}};
  run.segments = {{.version = "2.0.0", .devices = two_cards()}};
  for (auto& device : then.segment.devices.devices) device.driver_version = "550.54";
  for (auto& device : run.segments.front().devices.devices) device.driver_version = "580.65";
  CHECK(texts_of(changes_since_earlier(run), [](const Change& change) { return describe(change); }) ==
        std::vector<std::string>{"The driver was 550.54, and is 580.65.",
                                 "libcudart.so was 12.4, and is 12.8.", "The file train.py has changed.",
                                 "OMP_NUM_THREADS was 4, and is unset.", "envtune was 1.0.0, and is 2.0.0."});
}

}  // namespace
}  // namespace envtune::test
