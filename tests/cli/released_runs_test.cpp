// The runs in tests/fixtures/release-1.0.0 print as they did then, and the interrupted ones resume.
#include <boost/algorithm/string/replace.hpp>

#include "support/catch.hpp"
#include "support/machine.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::test {
namespace {

/// Stands in for the folder and the environment in which the runs were made.
struct ReleasedRun : Sandbox {
  explicit ReleasedRun(std::string run_name) : name(std::move(run_name)), file(name + ".jsonl") {
    write(file, fixture(file));
    script("program", fixture("program"));
    write("vendors/none", "");
    environment =
        environment.with({vendors_in(*this, "vendors"), {"CUDA_VISIBLE_DEVICES", ""}, {"WRONG", ""}});
  }

  [[nodiscard]] std::string fixture(const std::string& file_name) const {
    const auto text = os::read_file(source_path("tests/fixtures/release-1.0.0") / file_name);
    // A backslash would need an escape in JSON.
    return boost::replace_all_copy(text, "/tmp/runs",
                                   std::filesystem::path(path("")).parent_path().generic_string());
  }

  [[nodiscard]] Json released_json() const { return Json::parse(fixture(name + ".json")); }

  std::string name;
  std::string file;
};

/// Later versions may add fields, and word the answer otherwise. An unfinished run is judged anew, so it may
/// gain notes, and its values follow from its gains.
void check_has_fields_of(const Json& now, const Json& released) {
  const auto fields = released.flatten();
  for (const auto& [pointer, value] : fields.items()) {
    INFO(pointer);
    const auto& expected = released.at(Json::json_pointer(pointer));
    const auto& actual = now.at(Json::json_pointer(pointer));
    const bool is_judged_anew = released["complete"] == false;
    if (pointer == "/answer" || (is_judged_anew && pointer.ends_with("/notes"))) continue;
    if (expected.is_number_float()) {
      const double tolerance = is_judged_anew && pointer.ends_with("/value") ? 0.01 : 1e-9;
      CHECK(actual.get<double>() == Approx(expected.get<double>()).epsilon(tolerance));
    } else if (is_judged_anew && pointer == "/best/reason") {
      // The gain that it goes on to quote is the estimate of today's model.
      const auto text = expected.get<std::string>();
      CHECK(actual.get<std::string>().starts_with(text.substr(0, text.find("about"))));
    } else {
      CHECK(actual.dump() == expected.dump());
    }
  }
}

std::vector<std::string> first_verdicts(const Json& run, std::size_t count) {
  std::vector<std::string> verdicts;
  for (std::size_t i = 0; i < count; ++i) verdicts.push_back(run["candidates"].at(i)["verdict"]);
  return verdicts;
}

TEST_CASE("a released run gives the JSON that it gave then") {
  const ReleasedRun run(GENERATE("try", "try-interrupted", "try-interrupted-in-trace", "sweep",
                                 "sweep-interrupted", "sweep-traced", "tune", "tune-interrupted"));
  INFO(run.name);
  auto released = run.released_json();
  if (runs_on_windows) released["run"] = run.path(run.file);
  check_has_fields_of(successful(run.envtune({"report", "--json", run.file})).json(), released);
}

TEST_CASE("a finished released run prints the evidence that it printed then") {
  NEEDS_LINUX("bash, to join stdout and stderr");
  const ReleasedRun run(GENERATE("try", "sweep", "sweep-traced", "tune"));
  const auto printed = run.bash("envtune resume " + run.file + " 2>&1").out;
  const auto released = run.fixture(run.name + ".txt");
  const auto lines = split(printed, '\n');
  // The first line is the answer, and advice may stand between the others.
  auto next = lines.begin();
  for (const auto line : split(std::string_view(released).substr(released.find('\n') + 1), '\n')) {
    INFO(line);
    next = std::find(next, lines.end(), line);
    REQUIRE(next != lines.end());
    ++next;
  }
}

TEST_CASE("an interrupted released run resumes with its launches kept, and its output still checked") {
  NEEDS_LINUX("sh, for the program of those runs");
  using Verdicts = std::vector<std::string>;
  const auto [name, verdicts] = GENERATE(table<std::string, Verdicts>({
      {"try-interrupted", {"better", "changes-result"}},
      {"try-interrupted-in-trace", {"better"}},
      {"sweep-interrupted", {"better", "worse", "changes-result", "failed", "failed", "failed"}},
      {"tune-interrupted", {}},
  }));
  const ReleasedRun run(name);
  const auto resumed = successful(run.envtune({"resume", "--json", run.file})).json();
  CHECK(resumed["complete"] == true);
  CHECK(resumed["launches"] ==
        run.released_json()["launches"].get<std::size_t>() + run.read("counter").size());
  CHECK(run.read(run.file).starts_with(run.fixture(run.file)));
  CHECK(first_verdicts(resumed, verdicts.size()) == verdicts);
  const auto& winner = verdicts.empty() ? resumed["best"] : resumed["candidates"][0];
  CHECK(winner["settings"]["FAST"] == "1");
  CHECK(winner["checked"] == true);
}

TEST_CASE("a released run knows its uncatalogued variables by their fingerprints") {
  NEEDS_LINUX("sh, for the program of those runs");
  const ReleasedRun run("try-interrupted");
  const auto refused = run.envtune({"resume", run.file}, {{"WRONG", "1"}});
  CHECK(refused.code == 2);
  CHECK_THAT(refused.err, mentions("its own value of WRONG"));
}

}  // namespace
}  // namespace envtune::test
