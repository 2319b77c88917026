#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "os/paths.hpp"
#include "support/catch.hpp"
#include "text/strings.hpp"
#include "trace/protocol.hpp"
#include "trace/trace.hpp"
#include "trace/traced.hpp"
#include "trace/was_read.hpp"

namespace envtune::test {
namespace {

using namespace std::string_literals;

const std::string runtime = "libtraced_runtime.so";

std::string actor_path() { return build_path("tests/trace/actor"); }

/// programs/actor.c lists the verbs.
std::vector<std::string> actor_argv(std::string_view script) {
  std::vector<std::string> argv{actor_path()};
  for (const auto word : split(script, ' ')) argv.emplace_back(word);
  return argv;
}

Traced act(std::string_view script, const Settings& settings = {}) {
  auto traced = run_traced(actor_argv(script), settings);
  REQUIRE(traced.output.exit.succeeded());
  return traced;
}

TEST_CASE("each read is charged to the library that made it") {
  const auto traced = act("get A secure B runtime C runtime A", {{"A", "1"}, {"B", "2"}, {"UNREAD", "3"}});
  CHECK(traced.output.out == "[1]\n[2]\n");
  CHECK(traced.trace.loaded);
  CHECK_FALSE(traced.trace.ran_shell());
  CHECK(traced.trace.variables == decltype(Trace::variables){{"A", {{"actor", runtime}}},
                                                             {"B", {{"actor"}}},
                                                             {"C", {{runtime}}},
                                                             {"READ_WHILE_LOADING", {{runtime}}}});
}

TEST_CASE("a traced program gets the answers that it would get untraced") {
  const auto argv = actor_argv(
      "set A=1 get A default A=2 get A put A=3 get A put A get A set =x set B= get B "
      "unset B get B get A=1 errno C clear - get PATH set D=4 get D");
  CHECK(run_traced(argv).output.out == os::capture({.argv = argv}).out);
}

TEST_CASE("only a change to a value that the launch gave is an overwrite") {
  const auto [script, overwritten] = GENERATE(table<std::string, bool>({{"set A=2", true},
                                                                        {"put A=2", true},
                                                                        {"unset A", true},
                                                                        {"put A", true},
                                                                        {"set A=1", false},
                                                                        {"put A=1", false},
                                                                        {"default A=2", false}}));
  CAPTURE(script);
  const auto traced = act(script + " runtime A set B=1 set B=2", {{"A", "1"}});
  CHECK(traced["A"] ==
        TracedVariable{.read_by = {runtime}, .changed = overwritten, .overwritten = overwritten});
  CHECK(traced["B"] == TracedVariable{.changed = true});
}

TEST_CASE("a change is late when someone has already read the variable") {
  const auto [script, late] = GENERATE(table<std::string, bool>({{"runtime A set A=1", true},
                                                                 {"runtime A put A=1", true},
                                                                 {"set A=1 runtime A unset A", true},
                                                                 {"set A=1 runtime A set A=2", true},
                                                                 {"get A runtime A set A=1", true},
                                                                 {"runtime A fork - set A=1", true},
                                                                 {"get A get B set A=1", true},
                                                                 {"get A set A=1", false},
                                                                 {"set A=1 runtime A", false},
                                                                 {"set A=1 runtime A set A=1", false},
                                                                 {"runtime A unset A", false},
                                                                 {"get A set A=1 runtime A", false},
                                                                 {"set A=1 get A unset A", false},
                                                                 {"runtime-default A", false}}));
  CAPTURE(script);
  CHECK(act(script)["A"].changed_after_read == late);
}

TEST_CASE("children are traced, and one's read does not make another's change late") {
  const auto traced = run_traced({"sh", "-c", "\"$0\" runtime A; \"$0\" set A=1 runtime B", actor_path()});
  CHECK(traced["A"] == TracedVariable{.read_by = {runtime}, .changed = true});
  CHECK(traced.trace.seen_read("B"));
  CHECK(traced.trace.ran_shell());
}

TEST_CASE("a launch script's export and unset are overwrites") {
  const std::string shell = GENERATE("sh", "bash");
  const auto traced = run_traced(
      {shell, "-c", "export A=2 C=1 IGNORED=2; unset B; \"$0\" runtime A runtime B runtime C", actor_path()},
      {{"A", "1"}, {"B", "1"}, {"C", "1"}, {"IGNORED", "1"}});
  CHECK(traced["A"].overwritten);
  CHECK(traced["B"].overwritten);
  CHECK_FALSE(traced["C"].overwritten);
  CHECK(traced.trace.find("IGNORED") == nullptr);
}

TEST_CASE("no read is lost or garbled under threads and fork") {
  const auto traced = act("concurrently -");
  std::set<std::string> expected{"READ_WHILE_LOADING"};
  for (int i = 0; i < 4000; ++i) expected.insert("THREAD_" + std::to_string(i));
  for (int i = 0; i < 20; ++i) expected.insert("FORK_" + std::to_string(i));
  std::set<std::string> seen;
  for (const auto& named : traced.trace.variables) seen.insert(named.first);
  CHECK(seen == expected);
}

TEST_CASE("threads may set variables at the same time, as they may untraced") {
  // The C library then overwrites freed memory, so that a walk over a stale environ crashes.
  const auto traced = act("set-concurrently -", {{"MALLOC_PERTURB_", "165"}});
  CHECK(std::ranges::count_if(traced.trace.variables,
                              [](const auto& named) { return named.second.changed; }) == 4000);
}

TEST_CASE("tracing survives a cleared environment and closed descriptors") {
  CHECK(act("clear - close 3 runtime A").trace.seen_read("A"));
}

TEST_CASE("millions of calls leave a small log, and no file of the tracer holds a value") {
  const Environment environment{{{"TOKEN", "launch-secret"}}};
  const Tracer tracer(environment);
  const auto traced_environment = environment.with(tracer.settings());
  const auto argv = actor_argv("often A get TOKEN set TOKEN=set-secret put TOKEN=put-secret");
  REQUIRE(os::capture({.argv = argv, .environment = traced_environment}).exit.succeeded());
  CHECK(tracer.read(argv.front()).variables.at("A").changed_after_read);

  const auto folder = std::filesystem::path(*traced_environment.get("LD_PRELOAD")).parent_path();
  const auto files =
      os::read_file(folder / trace_protocol::log_file) + os::read_file(folder / trace_protocol::launch_file);
  CHECK(files.size() < 1000);
  CHECK_THAT(files, mentions("TOKEN") && !mentions("secret"));
}

TEST_CASE("more names than the library can remember are admitted") {
  const auto trace = act("distinct 300000").trace;
  CHECK(trace.truncated);
  CHECK(trace.seen_read("N100000"));
}

TEST_CASE("names are any bytes") {
  const std::string name = "CUDA_\xff\xfe\n\t\"";
  const auto trace =
      act("runtime " + name + " set A=2 runtime " + std::string(10000, 'L'), {{"A", "1"}}).trace;
  CHECK(trace.seen_read(name));
  CHECK(trace.seen_read(std::string(10000, 'L')));
}

TEST_CASE("the user's own preloaded getenv still answers") {
  const auto traced = act("get ANSWERED", {{"LD_PRELOAD", build_path("tests/trace/libusers_preload.so")}});
  CHECK(traced.output.out == "[from the user's preload]\n");
  CHECK(traced["ANSWERED"].read_by == Readers{"actor"});
}

TEST_CASE("a static binary runs, and is known not to have been traced") {
  const auto traced = run_traced({build_path("tests/trace/static_actor"), "get", "A"}, {{"A", "1"}});
  CHECK(traced.output.out == "[1]\n");
  CHECK(traced.trace == Trace{.program_files = {build_path("tests/trace/static_actor")}});
}

TEST_CASE("the library brings no C++ runtime or sanitizer into a program") {
  const auto library = os::read_file(os::helper_path(trace_protocol::library_file));
  for (const char* name : {"libstdc++.so", "libgcc_s.so", "__asan_", "__ubsan_"})
    CHECK_FALSE(contains(library, name));
}

TEST_CASE("a record that is unknown or cut short is skipped") {
  CHECK(trace_of_logs({"Sp\0\0?x\0A\0\0\0Rlib\0CUT"s, "Rlib\0B\0Rlib\0CUT"s}) ==
        Trace{.loaded = true, .programs = {"p"}, .variables = {{"B", {{"lib"}}}}});
}

TEST_CASE("variables of runtimes that walk environ count as read once the runtime is seen") {
  const auto catalogue = load_catalogue();
  const auto read_with = [&](const std::string& library, std::string_view name) {
    return was_read({.loaded = true, .variables = {{"HSA_ENABLE_SDMA", {{library}}}}}, *catalogue.find(name),
                    catalogue);
  };
  CHECK(read_with("program", "HSA_ENABLE_SDMA"));
  CHECK(read_with("libhsa-runtime64.so.1", "GPU_MAX_HW_QUEUES"));
  CHECK(read_with("libhsa-runtime64.so.1", "HIP_VISIBLE_DEVICES"));
  CHECK(read_with("libomp.so", "OMP_WAIT_POLICY"));
  CHECK(read_with("program", "MALLOC_ARENA_MAX"));
  CHECK_FALSE(read_with("libhsa-runtime64.so.1", "GPU_MAX_ALLOC_PERCENT"));
  CHECK_FALSE(read_with("libhsa-runtime64.so.1", "CUDA_LAUNCH_BLOCKING"));
  CHECK_FALSE(read_with("libcuda.so.1", "GPU_MAX_HW_QUEUES"));
  CHECK_FALSE(read_with("libcuda.so.1", "OMP_WAIT_POLICY"));
}

}  // namespace
}  // namespace envtune::test
