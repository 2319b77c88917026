#include "fake/fake_run.hpp"
#include "report/catalogue_facts.hpp"
#include "report/next_commands.hpp"
#include "report/page/documents.hpp"
#include "report/phrases.hpp"
#include "report/run_json.hpp"
#include "report/run_text.hpp"
#include "support/catch.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::test {
namespace {

JudgedRun typical_run(Mode mode) { return FakeRun(mode, "FAST=1 WRONG=1 BROKEN=1", typical_program).run(); }

TEST_CASE("every form of a sweep's report has the answer and each reason") {
  const auto judged = typical_run(Mode::sweep);
  for (const auto& text : {run_text(judged, {.width = 200}), json_line(run_json(judged)),
                           html_report({&judged, 1}), markdown_report({&judged, 1})}) {
    CHECK_THAT(text, mentions("helps most") && mentions("exited with status 3") &&
                         mentions("out of memory") && mentions("0.950") && mentions("tolerance 0.4"));
  }
  CHECK_THAT(csv_report({&judged, 1}), mentions("FAST=1,better,,") && mentions("BROKEN=1,failed,exit,"));
}

TEST_CASE("a tuning's report has its answer and what it ruled out") {
  const auto judged = typical_run(Mode::tune);
  const auto json = run_json(judged);
  CHECK(json["answer"] == "With FAST=1, time is 2.00× faster.");
  CHECK(json["best"]["settings"] == Json{{"FAST", "1"}});
  CHECK_THAT(json["culprits"].dump(),
             mentions("fails: it exited with status 3") && mentions("changes the result"));
  CHECK_THAT(run_text(judged, {}), mentions("Ruled out") && mentions("fresh rounds"));
  CHECK_THAT(html_report({&judged, 1}), mentions("export FAST=1"));
}

TEST_CASE("an interrupted run says so, even before its first launch") {
  FakeRun fake(GENERATE(Mode::sweep, Mode::tune), GENERATE("", "FAST=1"), typical_program);
  fake.interrupt_at = 1;
  const auto judged = fake.run();
  CHECK(run_json(judged)["complete"] == false);
  CHECK_THAT(run_text(judged, {}), mentions("Not finished"));
  CHECK_THAT(html_report({&judged, 1}), mentions("was interrupted"));
}

TEST_CASE("the terminal names what to avoid before the figures, and ends in the lines to paste") {
  const auto text = run_text(typical_run(Mode::sweep), {.width = 200});
  CHECK(split(text, '\n').at(1) == "Avoid BROKEN=1 (fails) and WRONG=1 (changes the result).");
  CHECK_THAT(text, mentions("To use it, paste\n  export FAST=1\n"));
}

TEST_CASE("the command that settles a run launches and judges as the run did, without its limits and files") {
  Run run;
  run.options.mode = Mode::tune;
  run.options.invocation = {"tune",       "A=1",     "A=2",     "--serve",      "srv {n}", "--runs",
                            "3",          "--param", "n=1,2,4", "--metric=p99", "--out",   "run",
                            "--no-check", "--save",  "env",     "--",           "load",    "{m}"};
  run.options.program.words = {"load", "{m}"};
  run.options.program.parameters = {{"{n}", "1"}, {"{m}", "x"}};
  run.options.program.input = "data";
  CHECK(
      command_to_try(run, {{"A", "2"}, {"B"}, {"{n}", "4"}}, 10) ==
      "envtune try A=2 -u B --param n=1,4 --param m=x --serve 'srv {n}' --metric=p99 --no-check --input data "
      "--max-launches 30 -- load '{m}'");
}

TEST_CASE("a catch is given only for the values that it is about") {
  CHECK_THAT(catches_of({{"CUDA_MODULE_LOADING", "EAGER"}}).at(0), mentions("Starting takes"));
  CHECK_THAT(catches_of({{"OMP_NUM_THREADS", "1"}}).at(0), mentions("one core"));
  CHECK_THAT(catches_of({{"OMP_NUM_THREADS", "7"}}).at(0), mentions("fewer cores"));
  CHECK(catches_of({{"CUDA_MODULE_LOADING", "LAZY"}, {"OMP_NUM_THREADS"}, {"MY_OWN", "1"}}).empty());
}

TEST_CASE("a change is worded to suit its unit and its size") {
  const MetricVerdict time{.name = "step", .unit = "ms", .gain = Gain{1.5, 1.1, 2}};
  const MetricVerdict memory{.name = "memory", .unit = "B", .gain = Gain{0.9, 0.8, 0.95}};
  CHECK(describe_change(time, 1.05) == "5.0% faster");
  CHECK(describe_change(time, 0.5) == "2.00× slower");
  CHECK(describe_change(memory, 2) == "50.0% lower");
  CHECK(describe_range(time) == "1.10× to 2.00× faster");
  CHECK(describe_range(memory) == "5.3% to 25.0% higher");
}

}  // namespace
}  // namespace envtune::test
