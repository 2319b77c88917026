// list, explain and --catalogue.
#include <set>

#include "cli/pasted.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::test {
namespace {

Json own_entry(const std::string& name) {
  return {{"name", name},
          {"status", "documented"},
          {"summary", "Our solver's tile size"},
          {"explanation", "Larger tiles need more memory."},
          {"purpose", "performance"},
          {"default", "16"},
          {"value", {{"kind", "integer"}, {"digits", "decimal"}, {"max", 64}, {"above", "fatal"}}},
          {"sources", {"https://example.org"}}};
}

std::string own_file(const std::vector<Json>& entries) {
  return Json{{"format", 1}, {"component", "solver"}, {"title", "Solver"}, {"variables", entries}}.dump(2);
}

std::string own_file_with(const std::string& pointer, const Json& value) {
  auto entry = own_entry("SOLVER_TILE");
  entry[Json::json_pointer(pointer)] = value;
  return own_file({entry});
}

std::set<std::string> listed(const Ran& ran, const char* field) {
  const auto document = ran.json();
  std::set<std::string> values;
  for (const auto& variable : document.at("variables")) values.insert(variable.at(field).get<std::string>());
  return values;
}

TEST_CASE("list counts undocumented names, and --all and --json show them") {
  const Sandbox user;
  const auto plain = user.envtune({"list"});
  CHECK(plain.code == 0);
  CHECK_THAT(plain.out, mentions("CUDA driver (cuda-driver)") && mentions("undocumented names") &&
                            !mentions("CUDA_DISABLE_FAST_ECC"));
  CHECK_THAT(user.envtune({"list", "--all"}).out, mentions("CUDA_DISABLE_FAST_ECC"));

  const auto json = user.envtune({"list", "--json"});
  CHECK(listed(json, "status") ==
        std::set<std::string>{"documented", "undocumented", "deprecated", "removed", "folklore"});
  CHECK_FALSE(listed(json, "summary").contains(""));
}

TEST_CASE("list fits the terminal") {
  const std::size_t columns = GENERATE(60, 80, 120);
  const auto ran = Sandbox().envtune(
      {"list", "--all"}, {{"COLUMNS", std::to_string(columns)}, {"NCCL_DEBUG", std::string(300, 'x')}});
  for (const auto line : split(ran.out, '\n')) {
    INFO(line);
    // A name is never broken, so that it can be copied.
    if (display_width(line) > columns && !is_variable_name(trim(line))) FAIL("too wide");
  }
  CHECK(ran.code == 0);
}

TEST_CASE("list --set marks values, and keeps those of unknown variables to itself") {
  const Sandbox user;
  auto hidden = own_entry("SOLVER_HIDDEN");
  hidden["status"] = "undocumented";
  hidden["seen_in"] = Json::array({{{"library", "libsolver.so"}, {"version", "1"}}});
  user.write("own/solver.json", own_file({hidden}));
  const auto ran = user.envtune(
      {"list", "--set", "--catalogue", "own"},
      {{"CUDA_LAUNCH_BLOCKING", "\x1b[31m"}, {"SOLVER_HIDDEN", "1"}, {"CUDA_VISABLE_DEVICES", "secret"}});
  CHECK_THAT(ran.out, mentions("* CUDA_LAUNCH_BLOCKING") && mentions("* SOLVER_HIDDEN") &&
                          mentions("did you mean CUDA_VISIBLE_DEVICES") && !mentions("secret") &&
                          !mentions("\x1b") && !mentions("NCCL"));
}

TEST_CASE("list answers the questions about unified memory, fast ECC and UVM Lite") {
  const Sandbox user;
  const Settings wide{{"COLUMNS", "1000"}};
  CHECK_THAT(user.envtune({"list", "unified"}, wide).out,
             mentions("CUDA_DISABLE_UNIFIED_MEMORY") && mentions("[folklore]"));
  CHECK_THAT(user.envtune({"list", "ecc"}, wide).out,
             mentions("CUDA_DISABLE_FAST_ECC") && mentions("nvidia-smi"));
  CHECK_THAT(user.envtune({"list", "uvm"}, wide).out, mentions("UVM Lite"));
  CHECK_THAT(user.envtune({"list", "zzzz"}, wide).out, mentions("No variable matches"));
}

TEST_CASE("list filters, and names the choices of a filter") {
  const Sandbox user;
  const auto found = user.envtune({"list", "--component", "NCCL", "--purpose", "debug", "--json"});
  CHECK(listed(found, "component") == std::set<std::string>{"nccl"});
  CHECK(listed(found, "purpose") == std::set<std::string>{"debug"});
  for (const auto& [option, choice] :
       {std::pair{"--component", "cuda-driver"}, {"--purpose", "performance"}}) {
    const auto ran = user.envtune({"list", option, "nonsense"});
    CHECK(ran.code == 2);
    CHECK_THAT(ran.err, mentions(choice));
  }
}

TEST_CASE("list and explain take words as people type them") {
  const Sandbox user;
  CHECK(listed(user.envtune({"list", "--component", "CUDA", "--json"}), "component") ==
        std::set<std::string>{"cuda-driver"});
  CHECK_THAT(user.envtune({"list", "out", "of", "memory"}).out,
             mentions("PYTORCH_CUDA_ALLOC_CONF") && !mentions("COREDUMP"));
  CHECK_THAT(user.envtune({"explain", "export", "CUDA_LAUNCH_BLOCKING=true"}).out, mentions("read as off"));
}

TEST_CASE("explain reads a value from its argument, else from the environment") {
  const Sandbox user;
  const Settings set{{"NCCL_BUFFSIZE", "010"}};
  CHECK_THAT(user.envtune({"explain", "NCCL_BUFFSIZE=4M"}, set).out,
             mentions("read as 4 bytes") && mentions(line_that_sets("NCCL_BUFFSIZE", "4194304")) &&
                 mentions("https://"));
  CHECK_THAT(user.envtune({"explain", "NCCL_BUFFSIZE"}, set).out,
             mentions("Set now") && mentions("read as 8 bytes"));

  const auto json = user.envtune({"explain", "CUDA_LAUNCH_BLOCKING=true", "--json"}).json();
  CHECK(json["name"] == "CUDA_LAUNCH_BLOCKING");
  CHECK(json["reading"]["effect"] == "ignored");
  CHECK(json["reading"]["on"] == false);
  CHECK(json["reading"]["meant"] == "1");
  CHECK(user.envtune({"explain", "CUDA_HOME=\xff", "--json"}).json()["reading"].is_object());
}

TEST_CASE("explain reads a mask by its vendor's rules") {
  const Sandbox user;
  CHECK_THAT(user.envtune({"explain", "CUDA_VISIBLE_DEVICES=0-3"}).out,
             mentions(line_that_sets("CUDA_VISIBLE_DEVICES", "0,1,2,3")));
  CHECK_THAT(user.envtune({"explain", "CUDA_VISIBLE_DEVICES=all"}).out,
             mentions(line_that_unsets("CUDA_VISIBLE_DEVICES")));
  const auto effect = [&](const std::string& setting) {
    return user.envtune({"explain", setting, "--json"}).json()["reading"]["effect"].get<std::string>();
  };
  CHECK(effect("CUDA_VISIBLE_DEVICES=0,0") == "fatal");
  CHECK(effect("CUDA_VISIBLE_DEVICES=all") == "misread");
  CHECK(effect("HIP_VISIBLE_DEVICES=1,0") == "takes-effect");
  CHECK(effect("CUDA_VISIBLE_DEVICES=GPU-1b12cd34") == "unknown");
}

TEST_CASE("explain suggests what an unknown name may have meant") {
  const Sandbox user;
  for (const auto& [word, answer] :
       {std::pair{"CUDA_VISABLE_DEVICES=0", "Did you mean CUDA_VISIBLE_DEVICES?"},
        {"expandable_segments", "PYTORCH_CUDA_ALLOC_CONF"},
        {"ZZZZZZ", "envtune list"},
        {"=1", runs_on_windows ? "just NAME=VALUE" : "needs a variable's name"}}) {
    const auto ran = user.envtune({"explain", word});
    CHECK(ran.code == 2);
    CHECK_THAT(ran.err, mentions(answer));
  }
}

TEST_CASE("explain quotes recorded sweeps") {
  const Sandbox user;
  user.write("own/solver.json", own_file({own_entry("SOLVER_TILE")}));
  user.write("own/measured/card.json",
             R"({"suite": {"device": "Some card", "driver": "580.1"}, "candidates": [
    {"settings": {"SOLVER_TILE": "32"}, "verdict": "mixed", "metrics": [
      {"name": "streams", "gain": 2.31, "verdict": "better"}, {"name": "fp32", "gain": 1.01, "verdict": "same"},
      {"name": "startup_context", "gain": 0.233, "verdict": "worse"}]},
    {"settings": {"SOLVER_TILE": "8"}, "verdict": "inconclusive", "metrics": []},
    {"settings": {"SOLVER_TILE": "99"}, "verdict": "failed", "reason": "it crashed"},
    {"settings": {"OTHER": "77777"}, "verdict": "same", "metrics": []}]})");
  CHECK_THAT(user.envtune({"explain", "SOLVER_TILE", "--catalogue", "own"}).out,
             mentions("Measured on Some card, driver 580.1") &&
                 mentions("32  startup context 4.3× slower, streams 2.3× faster\n") &&
                 mentions("8   no effect found") && mentions("99  failed: it crashed") && !mentions("77777"));

  user.write("own/measured/card.json", "{}");
  const auto broken = user.envtune({"explain", "SOLVER_TILE", "--catalogue", "own"});
  CHECK(broken.code == 2);
  CHECK_THAT(broken.err, mentions("card.json"));
}

TEST_CASE("a user's entries, in any order, add to the catalogue and replace built-in ones") {
  const Sandbox user;
  user.write("own/Mine.JSON",
             "\xef\xbb\xbf" + own_file({own_entry("SOLVER_TILE"), own_entry("NCCL_BUFFSIZE")}));
  user.write("own/._Mine.json", "left by macOS");
  CHECK(listed(user.envtune({"list", "--catalogue", "own", "--component", "solver", "--json"}), "name") ==
        std::set<std::string>{"NCCL_BUFFSIZE", "SOLVER_TILE"});
  CHECK(user.envtune({"explain", "NCCL_BUFFSIZE=65", "--catalogue", "own", "--json"})
            .json()["reading"]["effect"] == "fatal");
}

TEST_CASE("list does not write its page over a program") {
  const Sandbox user;
  user.script("train", "echo mine");
  CHECK(user.envtune({"list", "--html", "train"}).code == 2);
  CHECK_THAT(user.read("train"), mentions("echo mine"));
}

TEST_CASE("a settings file is read in any shell's words, and its other lines are listed") {
  const Sandbox user;
  user.write(
      "pasted.env",
      "$env:CUDA_MODULE_LOADING = 'EAGER'\nset -gx NCCL_ALGO Ring\nmake\n$ export OMP_NUM_THREADS=3\n");
  const auto ran =
      user.envtune({"try", "--dry-run", "--settings-file", "pasted.env", "--", user.program("job", "", "")});
  CHECK_THAT(ran.out + ran.err, mentions("CUDA_MODULE_LOADING=EAGER") && mentions("NCCL_ALGO=Ring") &&
                                    mentions("OMP_NUM_THREADS=3") && mentions("line 3"));
}

TEST_CASE("the example in the manual loads") {
  const auto page = os::read_file(source_path("docs/reference/catalogue.md"));
  const auto start = page.find("```json") + 7;
  const Sandbox user;
  user.write("own/solver.json", page.substr(start, page.find("```", start) - start));
  CHECK_THAT(user.envtune({"explain", "SOLVER_TILE=128", "--catalogue", "own"}).out,
             mentions("counts as 64"));
}

TEST_CASE("a broken catalogue file exits 2 with the file, the entry and the cause") {
  auto second_name_twice = own_file({own_entry("A"), own_entry("B")});
  second_name_twice.insert(second_name_twice.rfind("\"name\""), R"("name": "C", )");
  const std::vector<std::pair<std::string, std::string>> rows{
      {own_file_with("/riskz", Json::array()),
       R"(entry SOLVER_TILE: unknown key "riskz" (did you mean "risks"?))"},
      {own_file_with("/try", {8, 16}), R"(entry SOLVER_TILE: "try" must be a list of texts in quotes)"},
      {own_file_with("/status", "new"), R"("status" must be documented, undocumented)"},
      {own_file_with("/value/pattern", "("), "not a regular expression"},
      {own_file_with("/risky_values", Json::parse(R"([{"pattern": "[", "risks": []}])")),
       "not a regular expression"},
      {own_file_with("/value/keys_of", "NOTHING"), "NOTHING, which is not an entry"},
      {own_file({own_entry("A"), own_entry("A")}), "entry A: it is a duplicate"},
      {own_file({Json::object()}), R"(entry 1: "name" is missing)"},
      {second_name_twice, R"(entry 2: the key "name" stands twice)"},
      {R"({"format": 2})", R"("format" must be 1)"},
      {"{\n\"format\": 1,}", "line 2"},
      {"", "plain JSON"},
      {std::string(100000, '['), "too deep"},
  };
  const Sandbox user;
  for (const auto& [file, cause] : rows) {
    user.write("own/solver.json", file);
    const auto ran = user.envtune({"list", "--catalogue", "own"});
    CHECK(ran.code == 2);
    CHECK_THAT(ran.err,
               mentions(runs_on_windows ? R"(own\solver.json)" : "own/solver.json") && mentions(cause));
  }
  CHECK_THAT(user.envtune({"list", "--catalogue", "absent"}).err,
             mentions(runs_on_windows ? "'absent': Path not found" : "'absent': No such file"));
}

}  // namespace
}  // namespace envtune::test
