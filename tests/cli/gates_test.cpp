// compare, recheck, runs, and the exit codes of gates.
#include "cli/planted_box.hpp"
#include "support/catch.hpp"
#include "text/json.hpp"

namespace envtune::test {
namespace {

constexpr std::string_view gate_rules = "seed 1\nnoise 0.01\nscale 0.5 K1=1\nscale 2.7 K2=1\n";

TEST_CASE("a gate exits 0, 1 or 5, and so does its resume, which says that it measured nothing") {
  const PlantedBox box(gate_rules);
  const auto [words, code] = GENERATE(table<std::string, int>(
      {{"K9=1 --max-loss 5%", 0}, {"K2=1 --max-loss 5", 1}, {"K2=1 --max-loss 5 --runs 3", 5}}));
  const auto ran = box.measure("try --seed 1 " + words);
  CHECK(ran.code == code);
  CHECK(ran.out.starts_with("The gate of 5%"));
  const auto starts = box.starts();
  const auto again = box.type("envtune resume");
  CHECK(again.code == code);
  CHECK_THAT(again.err, mentions("Nothing was measured") && mentions("envtune recheck"));
  CHECK(box.starts() == starts);
}

TEST_CASE("a gate that cannot work is refused before any launch") {
  const PlantedBox box(gate_rules);
  box.write("a.env", "K1=1\n");
  box.write("computed.sh", "#!/bin/sh\nexport K1=$(nproc)\n");
  box.write("including.sh", "#!/bin/sh\n. ./a.env\n");
  box.write("binary", std::string("\177ELF\2\0A=1\0", 10));
  const auto [words, cause] = GENERATE(table<std::string, std::string>({
      {"try K2=1 --fail-if worse --runs 3", "at least --runs 4"},
      {"try K2=1 --fail-if same --max-runs 2", "at least --max-runs 4"},
      {"sweep K1=1 K2=1 --fail-if worse --max-launches 9", "at least --max-launches 15"},
      {"try K2=1 --max-loss=-5", "a percentage"},
      {"try a.env computed.sh", "envtune compare a.env computed.sh"},
      {"try K2=1 --out runs/x.jsonl", "x.jsonl' is missing"},
      {"compare a.env binary", "not a text file"},
      {"compare a.env", "two env files"},
      {"compare a.env computed.sh", "only running line 2"},
      {"compare a.env including.sh", "takes variables from"},
  }));
  const auto ran = box.measure(words);
  CHECK(ran.code == 2);
  CHECK_THAT(ran.err, mentions(cause));
  CHECK(box.starts() == 0);
}

TEST_CASE("a compare that fails gives the command that finds the variable to blame") {
  NEEDS_LINUX("sh");
  const PlantedBox box(gate_rules);
  box.write("old.env", "K8=1\n");
  box.write("new.env", "K2=1\nK9=1\n");
  const auto said = box.measure("compare old.env new.env --max-loss 5").out;
  const auto command = said.substr(said.find("envtune bisect --good"));
  CHECK_THAT(successful(box.bash(command.substr(0, command.find('\n')))).out, mentions("because of K2=1"));
}

TEST_CASE("compare unsets what the new file drops, and stores no credential or unchanged value") {
  const PlantedBox box(gate_rules);
  constexpr std::string_view shared = "CUDA_CACHE_MAXSIZE=987654321\nBUCKET=private-name\n";
  box.write("old.env", fmt::format("{}K1=1\nAPI_TOKEN=first-secret\n", shared));
  box.write("new.env", fmt::format("{}API_TOKEN=second-secret\n", shared));
  const auto ran =
      box.measure("compare old.env new.env --max-loss 5 --json --out run --html page", {{"K1", "1"}});
  CHECK(ran.code == 1);
  CHECK(ran.json()["candidates"][0]["settings"].at("K1").is_null());
  CHECK_THAT(ran.out + ran.err + box.read("run") + box.read("page"),
             !mentions("-secret") && !mentions("987654321") && !mentions("private-name"));

  // The old file is still the baseline.
  const auto again = successful(box.type("envtune recheck --json")).json();
  CHECK(again["baseline_gain"].get<double>() == Approx(1).epsilon(0.05));
  CHECK(again["recheck"]["changes"].empty());
}

TEST_CASE("compare unsets even a HOME that the new file drops, and names an old file that fails") {
  const PlantedBox box("seed 1\nscale 0.5 HOME=/fast\n");
  box.write("old.env", "HOME=/fast\n");
  box.write("new.env", "K1=1\n");
  const auto ran = box.measure("compare old.env new.env --max-loss 5 --json", {{"HOME", "/fast"}});
  CHECK(ran.code == 1);
  CHECK(ran.json()["candidates"][0]["settings"].at("HOME").is_null());
  CHECK_THAT(ran.err, mentions("the new file drops HOME"));

  box.write("rules", "no such rule\n");
  CHECK_THAT(box.measure("compare old.env new.env").err, mentions("with the variables of old.env, failed"));
}

TEST_CASE("a compare of <(...) gets no advice that would read it again") {
  NEEDS_LINUX("sh");
  const PlantedBox box(gate_rules);
  const auto ran = box.bash("envtune compare <(echo A=1; echo B=1) <(echo A=1) --runs 2 --out run -- true");
  CHECK_THAT(ran.out, mentions("repeat the command with --max-launches") && !mentions("/dev/fd"));
  const auto again = box.type("envtune recheck run");
  CHECK(again.code == 2);
  CHECK_THAT(again.err, mentions("save the output to a file first"));
}

TEST_CASE("tune says once which line it reads the speed from") {
  NEEDS_LINUX("sh");
  const PlantedBox box(gate_rules);
  const auto said = box.bash("envtune tune A=1 --max-launches 12 --out run -- echo took 2.000 s").err;
  CHECK_THAT(said, mentions("is read from this line"));
  CHECK(said.find("is read from") == said.rfind("is read from"));
  CHECK_THAT(box.type("envtune resume run").err, mentions("is read from this line"));
}

TEST_CASE("--pid with a program's name says where to find the number") {
  const PlantedBox box(gate_rules);
  CHECK_THAT(box.type("envtune doctor --pid ollama.exe").err, mentions("not its name"));
}

TEST_CASE("files that do not differ pass a gate") {
  const PlantedBox box(gate_rules);
  box.write("old.env", "K1=1\n");
  box.write("new.env", "# Reworded\nexport K1='1'\n");
  CHECK_THAT(successful(box.measure("compare old.env new.env --max-loss 5")).out,
             mentions("passed") && mentions("No variable differs"));
}

TEST_CASE("recheck takes an exported winner out of the baseline, and leaves the old run's files alone") {
  const PlantedBox box(gate_rules);
  successful(box.measure("tune K1=1 --seed 1 --emit dotenv --save tuned.env --html then.html --out then"));
  const auto before = box.read("tuned.env") + box.read("then.html") + box.read("then");
  CHECK(box.type("envtune recheck --html tuned.env").code == 2);

  box.write("rules", fmt::format("{}scale 2 OMP_NUM_THREADS=3\n", gate_rules));
  const auto ran = box.type("envtune recheck --max-loss 10 --json --html now.html",
                            {{"K1", "1"}, {"OMP_NUM_THREADS", "3"}});
  CHECK(ran.code == 1);
  auto json = ran.json();
  CHECK(json["candidates"][0]["verdict"] == "better");
  CHECK(json["baseline_gain"].get<double>() == Approx(0.5).epsilon(0.05));
  CHECK(json["recheck"]["changes"][0]["name"] == "OMP_NUM_THREADS");
  CHECK_THAT(box.read("now.html"), mentions("Then and now") && mentions("OMP_NUM_THREADS was unset"));
  CHECK(box.read("tuned.env") + box.read("then.html") + box.read("then") == before);

  std::filesystem::remove(box.path("then"));
  CHECK(successful(box.type("envtune report --json")).json() == json);
}

TEST_CASE("runs lists the newest first, and passes over a damaged file") {
  const PlantedBox box(gate_rules);
  CHECK(successful(box.type("envtune runs --json")).json()["runs"].empty());
  const auto first = successful(box.measure("try K2=1 --runs 5 --json")).json();
  for (const std::string name : {"damaged", "unfinished"}) box.measure("try K1=1 --runs 2 --out " + name);
  const auto records = box.read("unfinished");
  box.write("unfinished", records.substr(0, records.rfind("{\"conclusion")));
  box.write("damaged", "{\"envtune\":\"run\",\"format\":99}\n");

  auto runs = successful(box.type("envtune runs --json")).json()["runs"];
  REQUIRE(runs.size() == 2);
  CHECK(runs[0]["complete"] == false);
  CHECK(runs[1]["run"] == first["run"]);
  CHECK(runs[1]["answer"] == first["answer"]);
  CHECK_THAT(successful(box.type("envtune runs")).out,
             mentions("Not finished") && mentions("envtune recheck"));
  CHECK_THAT(box.type("envtune recheck unfinished").err, mentions("envtune resume"));
}

}  // namespace
}  // namespace envtune::test
