// The guards that every strategy passes.
#include "fake/fake_run.hpp"
#include "report/notes.hpp"
#include "report/reasons.hpp"
#include "report/summary.hpp"
#include "strategy/judge/tuning_review.hpp"
#include "strategy/plan/discovery.hpp"
#include "support/built_in.hpp"
#include "support/catch.hpp"
#include "text/strings.hpp"

namespace envtune::test {
namespace {

constexpr std::array all_modes{Mode::try_settings, Mode::sweep, Mode::tune};

/// Twice as fast in any environment but the baseline's.
void reward_any_change(FakeRun& fake) {
  fake.program = [&fake](const Environment& environment) {
    return Behaviour{environment == fake.baseline ? "sum 7\ntime: 1.00000\n" : "sum 7\ntime: 0.50000\n"};
  };
}

std::string answer_of(FakeRun& fake) { return describe(summary_of(fake.run()).recommended); }

std::string searched_under(const Settings& baseline, const std::vector<std::string>& read) {
  FakeRun fake(Mode::tune, "", nullptr);
  fake.baseline = Environment().with(baseline);
  fake.options.allow_numerics = true;
  for (const auto& name : read) fake.trace_seen.variables[name].read_by = {"program"};
  fake.trace_seen.variables["OMP_NUM_THREADS"].read_by = {"program"};
  std::string searched;
  for (const auto& knob : fake.planner().plan_from(fake.trace_seen).knobs)
    searched += describe(knob.choices) + '\n';
  return searched;
}

TEST_CASE("in a scheduler's job no setting reaches another card, and on one's own desktop it may") {
  FakeRun fake(GENERATE(from_range(all_modes)), "CUDA_VISIBLE_DEVICES=0", nullptr);
  reward_any_change(fake);
  fake.baseline = {{{"CUDA_VISIBLE_DEVICES", "1"}, {GENERATE("SLURM_JOB_ID", "PBS_JOBID"), "7"}}};
  fake.devices = two_cards(fake.baseline);
  CHECK_THROWS_WITH(fake.run(), mentions("would reach Card A") && mentions("--ignore-masks"));
  CHECK(fake.starts == 0);

  SECTION("asked for") { fake.options.ignore_masks = true; }
  SECTION("no job") { fake.baseline = {{{"CUDA_VISIBLE_DEVICES", "1"}}}; }
  const auto summary = summary_of(fake.run());
  CHECK(describe(summary.recommended) == "CUDA_VISIBLE_DEVICES=0");
  CHECK_THAT(join(describe(summary.cautions), " "), mentions("This reaches Card A"));
}

TEST_CASE("a mask that hides every GPU is never launched and never wins") {
  FakeRun fake(GENERATE(from_range(all_modes)), "CUDA_VISIBLE_DEVICES=7", [](const Environment& environment) {
    REQUIRE_FALSE(environment.has("CUDA_VISIBLE_DEVICES"));
    return typical_program(environment);
  });
  fake.devices = two_cards();
  const auto summary = summary_of(fake.run());
  CHECK(summary.recommended.is_baseline());
  REQUIRE(summary.problems.size() == 1);
  CHECK_THAT(summary.problems[0].reason, mentions("no device"));
}

TEST_CASE("a limit or a switch for determinism is not unset, changed or overridden unasked") {
  CHECK_THAT(searched_under(
                 {{"CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "25"},
                  {"CUBLAS_WORKSPACE_CONFIG", ":16:8"},
                  {"CUDA_LAUNCH_BLOCKING", "1"}},
                 {"CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "CUBLAS_WORKSPACE_CONFIG", "CUDA_LAUNCH_BLOCKING"}),
             !mentions("MPS") && !mentions("CUBLAS") && mentions("-u CUDA_LAUNCH_BLOCKING"));
  CHECK_THAT(searched_under({{"PYTORCH_ALLOC_CONF", "per_process_memory_fraction:0.5"}},
                            {"PYTORCH_CUDA_ALLOC_CONF"}),
             !mentions("PYTORCH"));

  const std::string flag = GENERATE("--xla_gpu_deterministic_ops=true", "--xla_flag_of_the_future=1");
  CHECK_THAT(searched_under({{"XLA_FLAGS", flag}}, {"XLA_FLAGS"}),
             !mentions("-u XLA_FLAGS") && mentions(flag + " --xla_gpu"));
}

TEST_CASE("a bare name keeps the protected keys that are set") {
  const Environment baseline{{{"PYTORCH_CUDA_ALLOC_CONF", "per_process_memory_fraction:0.5"}}};
  const auto settings = settings_worth_trying(built_in_entry("PYTORCH_CUDA_ALLOC_CONF"), baseline);
  REQUIRE_FALSE(settings.empty());
  for (const auto& setting : settings) CHECK(setting.value->starts_with("per_process_memory_fraction:0.5,"));
}

TEST_CASE("a named setting that changes numerics needs the flag, or a check that it passes") {
  FakeRun fake(Mode::tune, "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE=1", nullptr);
  reward_any_change(fake);
  std::string expected = "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE=1";
  SECTION("neither") { expected.clear(); }
  SECTION("the flag") { fake.options.allow_numerics = true; }
  SECTION("a check") { fake.options.check.pattern = R"(sum (\d+))"; }
  SECTION("a check that can tell nothing") {
    fake.options.check.pattern = R"(id (\w+))";
    fake.program = [&, inner = fake.program](const Environment& environment) {
      return Behaviour{inner(environment).out + "id x" + std::to_string(fake.starts) + "y\n"};
    };
    expected.clear();
  }
  CHECK(answer_of(fake) == expected);
}

TEST_CASE("a setting that can corrupt data is never recommended") {
  const auto entries = built_in().entries();
  const auto* risky = *std::ranges::find_if(entries, [](const Entry* entry) {
    return has(entry->risks, Risk::corrupts_data) && entry->default_value == "0" &&
           entry->purpose == Purpose::performance;
  });
  FakeRun fake(GENERATE(from_range(all_modes)), risky->name + "=1", nullptr);
  reward_any_change(fake);
  fake.options.allow_numerics = true;
  CHECK(answer_of(fake).empty());
}

TEST_CASE("tuning again repeats what is in force, unless a change is better") {
  FakeRun fake(Mode::tune, "FAST=1 OMP_NUM_THREADS=1 UNUSED=1", [](const Environment& environment) {
    return Behaviour{environment.get("OMP_NUM_THREADS") == "1" ? "time: 0.50000" : "time: 1.00000"};
  });
  fake.baseline = {{{"FAST", "1"}, {"OMP_NUM_THREADS", "8"}}};
  const auto summary = summary_of(fake.run());
  CHECK(describe(summary.kept) == "FAST=1");
  CHECK(describe(summary.lines_to_keep()) == "FAST=1 OMP_NUM_THREADS=1");
}

TEST_CASE("a program that stops working blames no setting, and a resume tries them again") {
  const std::size_t good_starts = GENERATE(1, 2, 5, 8);
  FakeRun fake(GENERATE(Mode::sweep, Mode::tune), "FAST=1 B=1 C=1", nullptr);
  fake.program = [&](const Environment& environment) {
    return fake.starts > good_starts ? Behaviour{.err = "too many backups\n", .status = 1}
                                     : typical_program(environment);
  };
  CHECK_THROWS_AS(fake.run(), BaselineError);

  fake.program = typical_program;
  const auto summary = summary_of(fake.run());
  CHECK(summary.problems.empty());
  CHECK(describe(summary.recommended) == "FAST=1");
}

TEST_CASE("a failure at the very last launch is told, and held against no setting") {
  FakeRun fake(Mode::try_settings, "BROKEN=1", typical_program);
  fake.options.limits = {.max_launches = GENERATE(2, 3), .default_budget = false};
  const auto judged = fake.run();
  const bool confirmed = fake.options.limits.max_launches == 3;
  CHECK((judged.candidates()[0].verdict == Verdict::failed) == confirmed);
  CHECK(contains(join(fake.warnings, " "), "neither blamed nor recommended") != confirmed);
}

TEST_CASE("a setting whose last launch failed does not win, wherever the limit falls") {
  const auto mode = GENERATE(from_range(all_modes));
  std::size_t last_failures = 0;
  for (std::size_t limit = 10; limit < 20; ++limit) {
    CAPTURE(limit);
    FakeRun fake(mode, "FAST=1", nullptr);
    fake.options.limits = {.max_launches = limit, .default_budget = false, .seeks_rare_failures = true};
    bool has_failed = false;
    fake.program = [&](const Environment& environment) {
      auto behaviour = typical_program(environment);
      has_failed = fake.starts == limit && environment.has("FAST");
      behaviour.status = has_failed ? 1 : 0;
      return behaviour;
    };
    const auto answer = answer_of(fake);
    if (!has_failed) continue;
    ++last_failures;
    CHECK(answer != "FAST=1");
  }
  CHECK(last_failures > 0);
}

TEST_CASE("failures that the baseline counts too get one warning") {
  const std::size_t failures = GENERATE(0, 4);
  FakeRun fake(Mode::try_settings, "FAST=1", [&](const Environment& environment) {
    auto behaviour = typical_program(environment);
    behaviour.out += "Non-2xx responses: " + std::to_string(failures) + '\n';
    return behaviour;
  });
  fake.run();
  const auto tells = [](const std::string& warning) {
    return contains(warning, "failures even at the baseline");
  };
  CHECK(std::ranges::count_if(fake.warnings, tells) == (failures > 0 ? 1 : 0));
}

TEST_CASE("fresh rounds outrank the estimates of tune's model") {
  using enum SearchEnd::Kind;
  const auto reviewed = [](SearchEnd::Kind end, double estimate) {
    Tuning tuning{.reason = SearchEnd{end, {.gain = estimate}}};
    if (end == confirmed) tuning.best = {{{"A", "1"}, 0.5}, {{"B", "1"}, 0.5}};
    tuning.objective.gain = Gain{5, 4, 6};
    review(Run{}, tuning);
    return tuning;
  };
  CHECK(reviewed(confirmed, 3).knows_shares());
  CHECK_FALSE(reviewed(confirmed, 1.2).knows_shares());
  CHECK(std::get<SearchEnd>(reviewed(unconfirmed, 130).reason).best.gain == 6);
}

TEST_CASE("tune says which parameters its answer leaves alone") {
  FakeRun fake(Mode::tune, "FAST=1", typical_program);
  fake.options.program.parameters = {{"{size}", "512"}, {"{fixed}", "1"}};
  fake.options.given.push_back({"{size}", "128"});
  CHECK_THAT(join(run_remarks(fake.run()), "\n"), mentions("The answer keeps {size}=512: no other"));
}

TEST_CASE("another normal status, or a daemon that the baseline lacks, changes the result") {
  FakeRun fake(Mode::sweep, "FAST=1 STATUS=1 DAEMON=1", [](const Environment& environment) {
    auto behaviour = typical_program(environment);
    behaviour.status = environment.has("STATUS") ? 0 : 1;
    if (environment.has("DAEMON")) behaviour.daemons = {"worker"};
    return behaviour;
  });
  fake.options.program.ok_exit = {1};
  const auto judged = fake.run();
  CHECK(summary_of(judged).verdicts ==
        std::vector{Verdict::better, Verdict::changes_result, Verdict::changes_result});
  CHECK_THAT(reason_of(judged.candidates()[1]), mentions("status 0 where the baseline exited with 1"));
  CHECK_THAT(reason_of(judged.candidates()[2]), mentions("left worker running"));
}

}  // namespace
}  // namespace envtune::test
