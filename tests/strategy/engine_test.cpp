#include "fake/fake_run.hpp"
#include "report/notes.hpp"
#include "report/reasons.hpp"
#include "report/summary.hpp"
#include "support/catch.hpp"
#include "text/strings.hpp"

namespace envtune::test {
namespace {

Failure baseline_failure(FakeRun& fake) {
  try {
    fake.run();
  } catch (const BaselineFailure& error) {
    return error.failure;
  }
  throw std::logic_error("the baseline did not fail");
}

TEST_CASE("a run traces, warms up, measures in rounds and concludes") {
  FakeRun fake(Mode::sweep, "FAST=1 WRONG=1 BROKEN=1", typical_program);
  const auto judged = fake.run();
  CHECK(judged.complete);
  CHECK(summary_of(judged).verdicts ==
        std::vector{Verdict::better, Verdict::changes_result, Verdict::failed});
  CHECK(judged.run.launches.front().request.phase == Phase::trace);
  CHECK(judged.run.launches.size() == fake.starts);
  CHECK(judged.run.elapsed() == Seconds(fake.starts));
  CHECK(fake.progress_lines.front() == "tracing the first launch");
  CHECK(has(fake.progress_lines, "round 1, 1 of 3 decided"));
}

TEST_CASE("a run that is interrupted at any launch resumes to the same answer") {
  const auto mode = GENERATE(Mode::try_settings, Mode::tune);
  FakeRun whole(mode, "FAST=1 OTHER=1", typical_program);
  const auto expected = whole.run();
  for (std::size_t start = 1; start <= whole.starts; ++start) {
    FakeRun fake(mode, "FAST=1 OTHER=1", typical_program);
    fake.interrupt_at = start;
    REQUIRE_FALSE(fake.run().complete);
    const auto resumed = fake.run();
    REQUIRE(summary_of(resumed).answer == summary_of(expected).answer);
    REQUIRE(fake.starts == whole.starts + 1);
  }
}

TEST_CASE("the user's limits end a run, and cut short the launch in flight") {
  FakeRun counted(Mode::try_settings, "A=1", typical_program);
  counted.options.limits = {.min_runs = 50, .max_launches = 8, .default_budget = false};
  CHECK(counted.run().run.launches.size() == 8);

  FakeRun timed(Mode::try_settings, "HANG=1", [](const Environment& environment) {
    return Behaviour{.out = "time: 1\n", .takes = Seconds(environment.has("HANG") ? 500 : 1)};
  });
  timed.options.limits = {.budget = Seconds(20), .default_budget = false};
  const auto judged = timed.run();
  CHECK(judged.run.elapsed() == Seconds(21));
  CHECK(judged.candidates()[0].verdict == Verdict::inconclusive);
  CHECK_THAT(join(describe(judged.candidates()[0].notes), " "), mentions("It may hang"));
}

TEST_CASE("a launch past its timeout fails its candidate") {
  FakeRun fake(Mode::try_settings, "HANG=1", [](const Environment& environment) {
    return Behaviour{.out = "time: 1\n", .takes = Seconds(environment.has("HANG") ? 500 : 1)};
  });
  fake.options.limits.timeout = Seconds(5);
  CHECK(fake.run().candidates()[0].failure == FailureKind::timeout);
}

TEST_CASE("a program that fails only when traced is measured all the same") {
  FakeRun fake(Mode::try_settings, "FAST=1", nullptr);
  fake.program = [&](const Environment& environment) {
    return fake.starts == 1 ? Behaviour{.status = 1} : typical_program(environment);
  };
  CHECK(fake.run().candidates()[0].verdict == Verdict::better);
  CHECK(fake.warnings.empty());
}

TEST_CASE("one failure of the baseline ends a comparison, but not a search") {
  const auto fails_once = [](FakeRun& fake) {
    fake.program = [&fake, baselines = 0](const Environment& environment) mutable {
      return environment == fake.baseline && ++baselines == 3 ? Behaviour{.err = "no luck\n", .status = 7}
                                                              : typical_program(environment);
    };
  };
  FakeRun comparison(Mode::try_settings, "FAST=1", nullptr);
  fails_once(comparison);
  CHECK(describe(baseline_failure(comparison)) == "it exited with status 7. Its last output:\nno luck");
  CHECK_THAT(comparison.records, !mentions("no luck"));

  FakeRun search(Mode::tune, "FAST=1", nullptr);
  fails_once(search);
  CHECK(describe(summary_of(search.run()).recommended) == "FAST=1");
  CHECK_THAT(join(search.warnings, " "), mentions("failed with no setting too"));
}

TEST_CASE("a failed --prepare is named as the cause") {
  FakeRun fake(Mode::try_settings, "A=1", typical_program);
  fake.options.program.prepare = "make";
  fake.prepare_command = [](const Environment&) { return Behaviour{.status = 2}; };
  const auto failure = baseline_failure(fake);
  CHECK(fake.starts == 0);
  CHECK_THAT(baseline_message({.options = fake.options, .segments = {{}}}, failure),
             mentions("the --prepare command exited with status 2") &&
                 mentions(runs_on_windows ? "in cmd: make" : "sh -c make"));
}

TEST_CASE("a suspended launch is made again and never recorded") {
  FakeRun fake(Mode::try_settings, "FAST=1", nullptr);
  fake.program = [&](const Environment& environment) {
    return fake.starts == 4 ? Behaviour{.out = "time: 99\n", .suspended = true}
                            : typical_program(environment);
  };
  const auto judged = fake.run();
  CHECK(judged.run.launches.size() == fake.starts - 1);
  CHECK_THAT(fake.records, !mentions("\"99\""));
  CHECK_THAT(join(fake.warnings, " "), mentions("was suspended"));
}

TEST_CASE("a busy GPU is warned of once") {
  FakeRun fake(Mode::try_settings, "A=1", typical_program);
  fake.devices = two_cards();
  fake.devices.devices[1].activity = GpuActivity{.compute_processes = 2};
  fake.options.limits = {.min_runs = 100, .max_runs = 100, .default_budget = false};
  CHECK(fake.run().run.warnings.size() == 1);
  CHECK_THAT(join(fake.warnings, "|"), mentions("Card B is in use by 2 other processes") && !mentions("|"));
}

}  // namespace
}  // namespace envtune::test
