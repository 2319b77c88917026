#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <filesystem>

#include "cli/edits.hpp"
#include "cli/pasted.hpp"
#include "cli/planted_box.hpp"
#include "devices/stand_in/machine.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::test {
namespace {

// A user with a program whose true response is known.
class Reporter : public PlantedBox {
 public:
  Reporter()
      : PlantedBox("seed 1\nnoise 0.001\nscale 0.5 K1=on\nscale 2 K2=on\nwrong 0.25 K3=on\ncrash 0 K4=on\n") {
  }

  Ran succeed(const std::string& line, const Settings& settings = {}) const {
    INFO(line);
    return successful(type(line, settings));
  }

  Ran measure(const std::string& request) const {
    INFO(request);
    return successful(PlantedBox::measure(request + " --json"));
  }

  void measure_shard(int index, const std::string& file, const std::string& more = "") const {
    measure(fmt::format("sweep K1=on K2=on K3=on K4=on K5=on --runs 6 --shard {}/3 --out {} {}", index, file,
                        more));
  }

  [[nodiscard]] std::string report(const std::string& runs, const std::string& file = "page.html") const {
    succeed(fmt::format("envtune report {} -o {}", runs, file));
    return read(file);
  }

  [[nodiscard]] Json report_json(const std::string& runs) const {
    return succeed("envtune report --json " + runs).json();
  }
};

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

std::vector<std::string> swept_names(const Json& run) {
  std::vector<std::string> names;
  for (const auto& candidate : run["candidates"]) names.push_back(candidate["settings"].begin().key());
  return names;
}

TEST_CASE("the page of a sweep gives the answer first, then the evidence") {
  const Reporter user;
  const auto printed =
      user.measure("sweep K1=on K2=on K3=on K4=on OMP_NUM_THREADS=1 --runs 6 --out=run.jsonl --html own.html")
          .json();
  CHECK_THAT(user.succeed("envtune report").out, mentions("Wrote envtune-report.html"));
  const auto page = user.read("envtune-report.html");

  std::size_t at = 0;
  const auto pasted = boost::replace_all_copy(line_that_sets("K1", "on"), "'", "&apos;");
  for (const auto* part :
       {"<h1>Of 5 settings, K1=on helps most", pasted.c_str(), "× faster", "What went wrong",
        "it exited with status 3", "checksum: 43", "× slower", "Every launch over time",
        "Devices before and after", "envtune sweep K1=on K2=on", R"(id="var-OMP_NUM_THREADS")",
        "How many CPU threads", "the end of stderr", "and of stdout"}) {
    INFO(part);
    REQUIRE((at = page.find(part, at)) != std::string::npos);
  }
  CHECK(page == user.read("own.html"));
  CHECK(occurrences(page.substr(page.find("<figure")), "%\" y=\"") >= printed["launches"]);
  CHECK_THAT(page, !mentions("--out"));
  CHECK(user.report_json("run.jsonl") == printed);
}

TEST_CASE("a page holds any mix of runs, finished or not") {
  const Reporter user;
  user.measure("try K1=on --runs 6 --out try.jsonl");
  user.measure("tune K1=on K4=on K5=on --seed 1 --max-launches 60 --out tune.jsonl");
  const auto unfinished = without_last_line(user.read("try.jsonl"));
  user.write("torn.jsonl", unfinished.substr(0, unfinished.size() - 9));
  user.write("begun.jsonl", first_line(user.read("tune.jsonl")));

  const auto page = user.report("try.jsonl tune.jsonl torn.jsonl begun.jsonl");
  for (const auto* part : {"What 4 runs found", "K1=on helps", "With K1=on, time is", "The tuner's progress",
                           "Estimated share", "confirming launches", "Not finished."})
    CHECK_THAT(page, mentions(part));
  CHECK(occurrences(page, "perhaps the program's own: <code>K1, K4, K5</code>") == 1);
  CHECK_THAT(user.report("begun.jsonl"), !mentions("defaults win"));
  CHECK_THAT(user.report("tune.jsonl", "tune.csv"), mentions(",tune,true,K1=on,better,"));
  CHECK_THAT(user.report("tune.jsonl begun.jsonl", "tune.md"),
             mentions("- Kept K1=on for about 100% of the gain."));

  const auto runs = user.report_json("try.jsonl torn.jsonl")["runs"];
  CHECK(runs.at(0)["complete"] == true);
  CHECK(runs.at(1)["complete"] == false);
  CHECK_FALSE(std::filesystem::exists(user.path("envtune-report.html")));
}

TEST_CASE("a crowd of launches is thinned, and a stray one still shows") {
  const Reporter user;
  user.measure("try K1=on --runs 5 --out run");
  const auto run = user.read("run");
  auto crowd = without_last_line(run);
  const auto conclusion = run.substr(crowd.size());
  const auto launch = first_line(crowd.substr(crowd.rfind('\n', crowd.rfind(R"("measure")")) + 1));
  for (int copies = 0; copies < 2000; ++copies) crowd += launch;
  auto stray = launch;
  stray.insert(stray.find(R"("value":)", stray.find(R"("metrics")")) + std::strlen(R"("value":)"), "9");
  user.write("crowd", crowd + stray + conclusion);
  const auto page = user.report("crowd");
  // A mark is an element of its own, or a dot of a path.
  CHECK(occurrences(page, "<use") + occurrences(page, "h.01") < 50);
  // The top of the axis, less its room.
  CHECK(occurrences(page, R"(y="5.4%"/>)") + occurrences(page, " 5.4h.01") == 1);
}

TEST_CASE("several metrics give a heat map whose cells need no colour") {
  const Reporter user;
  user.program(
      "two",
      R"(echo "envtune: {\"name\": \"load\", \"value\": ${A:-100}.000, \"unit\": \"ms\", \"better\": \"lower\"}"
echo "envtune: {\"name\": \"rate\", \"value\": ${B:-100}.000, \"unit\": \"GB/s\", \"better\": \"higher\"}")",
      R"(if not defined A set A=100
if not defined B set B=100
echo envtune: {"name": "load", "value": %A%.000, "unit": "ms", "better": "lower"}
echo envtune: {"name": "rate", "value": %B%.000, "unit": "GB/s", "better": "higher"})");
  user.succeed("envtune sweep A=25 B=50 --runs 6 -- ./two");
  CHECK_THAT(user.report(""), mentions(R"(<td class="better2">▲4.0×</td><td>=</td>)"));
  CHECK_THAT(user.report("", "page.md"), mentions("| A=25 | ▲4.0× | = |\n| B=50 | = | ▼2.0× |\n"));
}

TEST_CASE("the page shows each device before and after") {
  Reporter user;
  install_gpus(user, {a100_first, a100_second});
  user.measure("try CUDA_VISIBLE_DEVICES=1 --runs 2");
  const auto page = user.report("");
  CHECK_THAT(page, mentions("hidden from CUDA by CUDA_VISIBLE_DEVICES"));
  CHECK_THAT(page, mentions("NVIDIA A100 (0000:04:00.0) moved from 1 to 0 in CUDA."));
}

TEST_CASE("a long inherited value is cut, so that the others can be read") {
  const Reporter user;
  user.succeed("envtune try A=1 --runs 2 -- ./program", {{"NVIDIA_REQUIRE_CUDA", std::string(2000, 'x')}});
  CHECK_THAT(user.report("", "page.md"),
             mentions("NVIDIA_REQUIRE_CUDA=xxx") && !mentions(std::string(200, 'x')));
}

TEST_CASE("users' text and programs' output stay text") {
  NEEDS_LINUX("sh");
  const Reporter user;
  user.script("loud", R"([ -z "$A" ] || { printf '</pre><img src=x> \377 {{title}}\n' >&2; exit 1; }
echo 'envtune: {"name": "=1+1", "value": 1.000, "unit": "@x;+2", "better": "lower"}')");
  user.succeed(R"(envtune sweep 'A=<b>|"[x](y)' B=1 -u HOME --runs 2 -- ./loud)");

  const auto page = user.report("");
  CHECK_THAT(page, mentions("&lt;/pre&gt;&lt;img src=x&gt; \uFFFD {{title}}"));
  CHECK_THAT(page, !mentions("<img") && !mentions("<b>|"));

  const auto markdown = user.report("", "page.MD");
  CHECK_THAT(markdown, mentions(R"(| A='&lt;b&gt;\|"\[x\](y)' | **failed: exit** |)"));
  CHECK_THAT(markdown, mentions("\n\n    </pre><img src=x>"));

  const auto csv = user.report("", "page.csv");
  CHECK_THAT(csv, mentions(R"(,"A='<b>|""[x](y)'",failed,exit,0,false,,,,,,,,,,)"));
  CHECK_THAT(csv, mentions(",'-u HOME,") && mentions(R"(,'=1+1,"'@x;'+2",lower,1,1,1,,,inconclusive,)"));
}

TEST_CASE("shards merge in the original order, whatever their seeds") {
  const Reporter user;
  for (const int index : {0, 1, 2})
    user.measure_shard(index, fmt::format("s{}", index), fmt::format("--seed {}", index));

  const auto whole = user.report_json("s2 s0 s1");
  CHECK(whole["complete"] == true);
  CHECK(swept_names(whole) == std::vector<std::string>{"K1", "K2", "K3", "K4", "K5"});
  CHECK(whole["candidates"][1] == user.report_json("s1")["candidates"][0]);
  CHECK(whole["candidates"][3]["verdict"] == "failed");
  CHECK(whole["launches"] == user.starts());
  const auto page = user.report("s2 s0 s1");
  CHECK_THAT(page,
             mentions("Of 5 settings, K1=on helps most") && mentions("K2=on <span class=\"quiet\">(6)"));
  CHECK_THAT(page, !mentions("--shard") && !mentions("It was resumed") && !mentions("Not finished"));

  user.write("cut", without_last_line(user.read("s2")));
  const auto partial = user.succeed("envtune report --json -o page.html s0 cut");
  CHECK(partial.json()["complete"] == false);
  CHECK(partial.json()["missing_shards"] == Json::array({1}));
  CHECK(partial.json()["unfinished_shards"] == Json::array({2}));
  CHECK(swept_names(partial.json()) == std::vector<std::string>{"K1", "K3", "K4"});
  for (const auto& text : {partial.err, user.read("page.html")})
    CHECK_THAT(text,
               mentions("Shard 1/3 is missing, and with it 2 of") && mentions("Shard 2/3 is unfinished"));

  user.write("copy", user.read("s1"));
  CHECK(user.report_json("s0 s1 s2 s1 copy") == whole);

  user.measure_shard(1, "again");
  const auto twice = user.type("envtune report s0 s1 again");
  CHECK(twice.code == 2);
  CHECK_THAT(twice.err, mentions(user.path("again") + "'") && mentions("1/3"));

  user.measure_shard(1, "stricter", "--margin 3");
  CHECK(user.report_json("s0 stricter s2")["runs"].size() == 2);
}

TEST_CASE("a shard with another environment is named, but not for its scheduler's masks") {
  Reporter user;
  // Both masks hide every card, so the shards see the same devices on any machine.
  user.environment.apply({"CUDA_VISIBLE_DEVICES", "98"});
  user.measure_shard(0, "s0");
  user.environment.apply({"CUDA_VISIBLE_DEVICES", "99"});
  user.measure_shard(1, "s1");
  user.environment.apply({"CUDA_LAUNCH_BLOCKING", "1"});
  user.measure_shard(2, "s2");
  const auto merged = user.succeed("envtune report --json s0 s1 s2");
  for (const auto& text : {merged.err, merged.json()["notes"].dump()})
    CHECK_THAT(text,
               mentions("Shard 2 on") && mentions("own: CUDA_LAUNCH_BLOCKING=1") && !mentions("Shard 1"));
}

TEST_CASE("a shard without settings says so, and merges") {
  const Reporter user;
  user.succeed("envtune sweep A=1 --runs 1 --shard 0/3 --out s0 -- ./program");
  CHECK_THAT(user.succeed("envtune sweep A=1 --runs 1 --shard 2/3 --out s2 -- ./program").out,
             mentions("Shard 2/3 has no settings") && !mentions("Verdict"));
  CHECK(user.report_json("s0 s2")["complete"] == true);
}

TEST_CASE("a report replaces an earlier one, or goes to stdout") {
  const Reporter user;
  user.measure("try K1=on --runs 2 --html page");
  const auto page = user.report("", "page");
  CHECK(user.succeed("envtune report -o -").out == page);
  CHECK_FALSE(std::filesystem::exists(user.path("-")));
}

// The command that a message ends in, which stands on a line of its own.
std::string last_command_in(std::string_view message) {
  const auto start = message.rfind("\n  envtune ");
  REQUIRE(start != std::string_view::npos);
  return std::string(trim(split(message.substr(start + 1), '\n').front()));
}

TEST_CASE("a report that is replaced can be had again") {
  NEEDS_LINUX("bash, to paste a command");
  const Reporter user;
  const std::string extension = GENERATE(".html", ".md", ".csv");
  user.measure("try K1=on --runs 2 --out 'a & b_,c' --html page" + extension);
  const auto first = user.read("page" + extension);
  const auto second = user.measure("try K2=on --runs 2 --html page" + extension);
  CHECK_THAT(second.err, mentions("Replaced"));
  successful(user.bash(last_command_in(second.err)));
  CHECK(user.read("page-earlier" + extension) == first);
}

TEST_CASE("a replaced page is traced by the run's bare name, and copied when that is another run's") {
  const Reporter user;
  user.measure("try K1=on --runs 2 --seed 1234567 --out run");
  const auto as_released = boost::replace_all_copy(user.report("run"), "<dd>" + user.path("run"), "<dd>run");
  user.write("page.html", as_released);
  CHECK_THAT(user.succeed("envtune report run -o page.html").err, mentions("page-earlier.html"));
  CHECK_THAT(user.succeed("envtune report run -o page.html").err, mentions("which held the same"));

  user.write("run", "");
  CHECK_THAT(user.measure("try K2=on --runs 2 --out run --html page.html").err,
             mentions("A copy of the earlier one is kept") && !mentions("envtune report"));
}

TEST_CASE("a mask that hides the GPU is named before the baseline's failure") {
  Reporter user;
  install_gpus(user, {a100_first});
  user.write("rules", "crash 0 CUDA_VISIBLE_DEVICES=1\n");
  const auto ran = user.type("envtune try K1=on -- ./program", {{"CUDA_VISIBLE_DEVICES", "1"}});
  CHECK(ran.code == 3);
  CHECK_THAT(first_line(ran.err), mentions("CUDA_VISIBLE_DEVICES=1 hides NVIDIA A100 from CUDA"));

  const auto in_job =
      user.type("envtune try K1=on -- ./program", {{"CUDA_VISIBLE_DEVICES", "1"}, {"SLURM_JOB_ID", "7"}});
  CHECK_THAT(in_job.err, mentions("ask the scheduler") && !mentions("paste this"));
}

TEST_CASE("a run file survives an editor") {
  const Reporter user;
  const auto printed = user.measure("try K1=on --runs 5 --out run").json();
  const auto run = user.read("run");
  const std::vector<std::pair<std::string, std::string>> edits{
      {"a byte order mark", "\xef\xbb\xbf" + run},
      {"Windows' line ends", boost::replace_all_copy(run, "\n", "\r\n")},
      {"no last line end", run.substr(0, run.size() - 1)},
      {"empty lines", boost::replace_all_copy(run, "\n", "\n\n")}};
  for (const auto& [edit, text] : edits) {
    INFO(edit);
    user.write("edited", text);
    const auto reread = user.report_json("edited");
    CHECK(reread["complete"] == true);
    CHECK(reread["candidates"] == printed["candidates"]);
  }
}

TEST_CASE("report refuses bad input with the cause, and writes nothing") {
  const Reporter user;
  CHECK(user.type("envtune report").code == 2);
  user.measure("try K1=on --runs 2 --out run");
  const auto saved = user.read("run");
  user.write("newer", with_first_replaced(saved, R"("format":1)", R"("format":2)"));
  user.write("damaged", std::string(saved).replace(saved.find('\n', first_line(saved).size()) + 1, 1, "<"));
  user.write("empty", "");
  user.write("mistyped", with_first_replaced(saved, R"("ended":)", R"("ended":"soon","was":)"));
  user.write("unversioned", with_first_replaced(saved, R"("format":1)", R"("format":[])"));
  for (const auto* copy : {"copy", "run.html"}) user.write(copy, saved);
  std::filesystem::copy_file(runs_on_windows ? user.path("program.exe") : "/bin/true",
                             user.path("program.html"));
  for (const auto& [words, cause] : {std::pair{"rules", "not a run file"},
                                     {"empty", "empty"},
                                     {"absent", "absent"},
                                     {"run newer", "newer than"},
                                     {"damaged", "line 3"},
                                     {"mistyped", R"(line 2: the field 'ended' cannot be "soon")"},
                                     {"unversioned", "the field 'format'"},
                                     {"run -o copy", "is a run file"},
                                     {"run -o run.html", "is a run file"},
                                     {"run -o program.html", "is a program"},
                                     {"run -o rules", "not a report"},
                                     {"run --html page.html", "with -o"},
                                     {"run --json -o -", "stdout"},
                                     {"run -o page.pdf", ".md"},
                                     {"run -o ./run", "never overwritten"},
                                     {"run -o no/page.html", "no/page.html"}}) {
    INFO(words);
    const auto ran = user.type(fmt::format("envtune report {}", words), {{"COLUMNS", "300"}});
    CHECK(ran.code == 2);
    CHECK_THAT(ran.err, mentions(cause));
  }
  CHECK(user.read("run") == saved);
  CHECK_FALSE(std::filesystem::exists(user.path("envtune-report.html")));
}

TEST_CASE("a long run is read whole and in order, and its first damaged line is named") {
  const Reporter user;
  user.succeed("envtune try A=1 --runs 1 --out run -- ./program");
  const auto run = user.read("run");
  const auto header = first_line(run);
  const auto empty_lines = [](std::size_t count) { return std::string(count, '\n'); };
  user.write("long", header + empty_lines(2500) + run.substr(header.size()));
  user.write("damaged", header + empty_lines(1498) + 'x' + empty_lines(900) + 'x' + empty_lines(102) +
                            run.substr(header.size()));
  auto expected = user.report_json("run");
  expected["run"] = user.path("long");
  CHECK(user.report_json("long") == expected);
  CHECK_THAT(user.type("envtune report damaged", {{"COLUMNS", "300"}}).err, mentions("line 1500:"));
}

TEST_CASE("list --html holds the whole catalogue, and nothing of the caller's environment") {
  const Reporter user;
  const auto listed =
      user.succeed("envtune list --json --html all.html", {{"OMP_NUM_THREADS", "31337"}}).json();
  const auto page = user.read("all.html");
  CHECK(occurrences(page, R"(id="var-)") == listed["variables"].size());
  CHECK_THAT(page, mentions("a whole number from 1 to 32") && mentions("https://docs.nvidia.com/") &&
                       !mentions("31337"));
}

}  // namespace
}  // namespace envtune::test
