#include <algorithm>

#include "cli/planted_box.hpp"
#include "devices/stand_in/machine.hpp"
#include "support/catch.hpp"
#include "text/json.hpp"

using namespace envtune;
using test::PlantedBox;
using test::Sandbox;

namespace {

Json first_candidate(const test::Ran& ran) { return successful(ran).json()["candidates"][0]; }

std::string reason_of(const Json& candidate) { return candidate["reason"]; }

}  // namespace

TEST_CASE("try gives a gain, an interval and a verdict, and counts every start") {
  const PlantedBox box("seed 1\nnoise 0.01\nscale 0.5 K1=1");
  const auto json = box.measure("try K1=1 --json --seed 1").json();
  CHECK(json["format"] == 1);
  CHECK(json["complete"] == true);
  CHECK(json["launches"] == box.starts());
  CHECK(json["objective"] == "time");
  const auto& candidate = json["candidates"][0];
  CHECK(candidate["verdict"] == "better");
  CHECK(candidate["checked"] == true);
  CHECK(candidate["metrics"][0]["interval"][0] < 2.0);
  CHECK(candidate["metrics"][0]["interval"][1] > 2.0);
  CHECK(candidate["metrics"].back()["name"] == "peak_host_memory");
  CHECK_THAT(json["run"].get<std::string>(),
             mentions(box.path(runs_on_windows ? "AppData/Local/envtune/" : ".local/state/envtune/")));
  CHECK_THAT(box.measure("try K1=1").out,
             mentions("K1=1 helps") && mentions("faster") && mentions("Devices"));
}

TEST_CASE("a crash, an early exit and a wrong result never win, and the others carry on") {
  NEEDS_LINUX("sh and signals");
  const Sandbox box;
  box.script("program", R"(case $A in
    crash) echo 'out of memory' >&2; kill -SEGV $$;; early) echo 'time: 0.100'; exit;; mute) echo hello; exit;;
    hang) sleep 600;; zero) echo 'time: 0'; exit;; good) t=0.500;; esac; echo "time: ${t:-1.000}"; echo 'sum 42')");
  const auto ran = box.bash(
      R"(envtune try A={crash,early,mute,hang,zero,good} --timeout 3s --minimize 'time: (\S+)' --json --fail-if worse -- ./program)");
  CHECK(ran.code == 1);
  const auto candidates = ran.json()["candidates"];
  CHECK(candidates[0]["failure"] == "crash");
  CHECK(candidates[0]["metrics"].empty());
  CHECK_THAT(reason_of(candidates[0]), mentions("SIGSEGV") && mentions("out of memory"));
  CHECK(candidates[1]["verdict"] == "changes-result");
  CHECK_THAT(reason_of(candidates[1]), mentions("sum 42") && mentions("--no-check"));
  CHECK(candidates[2]["failure"] == "no-metric");
  CHECK_THAT(reason_of(candidates[2]), mentions("hello"));
  CHECK(candidates[3]["failure"] == "timeout");
  CHECK_THAT(reason_of(candidates[4]), mentions("zero"));
  CHECK(candidates[5]["verdict"] == "better");
}

TEST_CASE("the result check can be given a tolerance, a pattern, or be turned off") {
  const PlantedBox box("wrong 0.5 K1=1");
  CHECK(first_candidate(box.measure("try K1=1 --json"))["verdict"] == "changes-result");
  CHECK(first_candidate(box.measure("try K1=1 --json --tolerance 0.03"))["verdict"] == "better");
  CHECK(first_candidate(box.measure("try K1=1 --json --check 'checksum: (4)'"))["verdict"] == "better");
  CHECK(first_candidate(box.measure("try K1=1 --json --no-check"))["checked"] == false);
  box.program("clock", "date +%N", "echo x>>tally\nfor %%f in (tally) do echo %%~zf");
  const auto varying = box.type("envtune try A=1 --runs 3 -- ./clock");
  CHECK_THAT(varying.out, mentions("not checked"));
}

TEST_CASE("what only the warm-up prints does not defeat --tolerance") {
  const Sandbox box;
  box.program("program", "[ -e warm ] || { touch warm; echo compiling; }; echo time: 1.000; echo r 1.000$A",
              "if not exist warm echo compiling\necho.> warm\necho time: 1.000\necho r 1.000%A%");
  const auto line = fmt::format(
      R"(envtune try A=1 --tolerance 0.01 --runs 4 --seed {} --minimize 'time: (\S+)' --json -- ./program)",
      GENERATE(1, 2));
  CHECK(first_candidate(box.type(line))["verdict"] == "same");
}

TEST_CASE("reported metrics are each judged, unless one is the objective") {
  const Sandbox box;
  box.program(
      "program",
      R"(echo "envtune: {\"name\": \"start\", \"value\": ${A:-1}.000, \"unit\": \"s\", \"better\": \"lower\"}"
    echo "envtune: {\"name\": \"rate\", \"value\": ${A:-1}000, \"unit\": \"GB/s\", \"better\": \"higher\"}")",
      R"(if not defined A set A=1
echo envtune: {"name": "start", "value": %A%.000, "unit": "s", "better": "lower"}
echo envtune: {"name": "rate", "value": %A%000, "unit": "GB/s", "better": "higher"})");
  CHECK(first_candidate(box.type("envtune try A=2 --json -- ./program"))["verdict"] == "mixed");
  CHECK_THAT(box.type("envtune try A={2,3} -- ./program").out, mentions("No setting is better all round") &&
                                                                   mentions("If you choose A=2") &&
                                                                   mentions("If you choose A=3"));
  const auto one = first_candidate(box.type("envtune try A=2 --metric rate --json -- ./program"));
  CHECK(one["verdict"] == "better");
  CHECK(one["metrics"][0]["gain"].get<double>() == Approx(2));
  CHECK(one["metrics"][1]["verdict"].is_null());
}

TEST_CASE("settings, --input and --prepare reach the program byte for byte") {
  NEEDS_LINUX("sh");
  const Sandbox box;
  box.write("input", "fed");
  box.script("program", R"sh(echo "${A-unset}|$(cat)" >> seen)sh");
  const auto ran = box.bash(
      R"(envtune try 'A=0,1 "x"' A= -u A --runs 1 --warmup 0 --input input --prepare 'echo p >> prepared' -- ./program && sort seen)",
      {{"A", "base"}});
  CHECK_THAT(ran.out, mentions("0,1 \"x\"|fed\nbase|fed\nunset|fed\n|fed\n"));
  CHECK(box.read("prepared") == "p\np\np\np\n");
}

TEST_CASE("a null result is explained") {
  NEEDS_LINUX("python3");
  const PlantedBox box("");
  const auto ran = box.measure(
      "sweep CUDA_LAUNCH_BLOCKING={true,0} CUDA_LAUNCH_BLOKING=1 UNREAD=1 K1=1 NVIDIA_TF32_OVERRIDE=1 "
      "--json");
  const auto candidates = ran.json()["candidates"];
  CHECK_THAT(reason_of(candidates[0]), mentions("ignored as written"));
  CHECK_THAT(reason_of(candidates[1]), mentions("already the default"));
  CHECK_THAT(reason_of(candidates[2]), mentions("misspelt"));
  CHECK_THAT(reason_of(candidates[3]), mentions("not seen read"));
  CHECK(reason_of(candidates[4]) == "no difference beyond 1%");
  CHECK_THAT(candidates[5]["notes"].dump(), mentions("changes numerics"));
  CHECK_THAT(ran.err, mentions("Did you mean CUDA_LAUNCH_BLOCKING?"));
  const auto overwritten = box.bash(
      R"(envtune try A=1 --json --minimize '(\S+)' -- python3 -c 'import os; os.environ["A"]="2"; print("1.000")')");
  CHECK_THAT(reason_of(first_candidate(overwritten)), mentions("overwritten"));
}

TEST_CASE("a program that fails only when traced is measured all the same") {
  NEEDS_LINUX("LD_PRELOAD");
  const Sandbox box;
  box.script("program", R"([ -z "$LD_PRELOAD" ] && echo "time: ${A:-2}.000")");
  CHECK(first_candidate(box.bash(
            R"(envtune try A=1 --json --minimize 'time: (\S+)' -- ./program)"))["verdict"] == "better");
}

TEST_CASE("--budget ends a launch that hangs") {
  NEEDS_LINUX("sh");
  const Sandbox box;
  const auto candidate =
      first_candidate(box.bash("envtune try A=600 --budget 2s --json -- sh -c 'sleep ${A:-0}'"));
  CHECK(candidate["verdict"] == "inconclusive");
  CHECK(candidate["metrics"][0]["name"] == "wall_time");
  CHECK(candidate["metrics"][0]["gain"].is_null());
  CHECK_THAT(candidate["notes"].dump(), mentions("may hang"));
  const auto unprepared = box.bash("envtune try A=1 --budget 100ms --prepare 'sleep 600' -- true");
  CHECK(unprepared.code == 0);
  CHECK_THAT(unprepared.out, mentions("too few runs to tell"));
}

TEST_CASE("a metric that turns NaN fails, whatever was reported before") {
  const Sandbox box;
  box.program("program",
              R"(for v in 1.000 ${A:-1.000}; do echo "envtune: {\"name\": \"loss\", \"value\": $v}"; done)",
              R"(if not defined A set A=1.000
echo envtune: {"name": "loss", "value": 1.000}
echo envtune: {"name": "loss", "value": %A%})");
  const auto candidate = first_candidate(box.type("envtune try A=NaN --metric loss --json -- ./program"));
  CHECK(candidate["failure"] == "no-metric");
  CHECK_THAT(reason_of(candidate), mentions("not a finite number"));
}

TEST_CASE("a pattern may take the whole line") {
  const Sandbox box;
  box.program("program", "echo ${A:-1.200s}", "if not defined A set A=1.200s\necho %A%");
  const auto faster =
      first_candidate(box.type("envtune try A=600.0ms --minimize '(.*)' --json -- ./program"));
  CHECK(faster["metrics"][0]["gain"].get<double>() == Approx(2));
  CHECK(first_candidate(box.type("envtune try A=7 --runs 3 --check '.*' --json -- ./program"))["verdict"] ==
        "changes-result");
}

TEST_CASE("memory too small to be counted is pointed out") {
  NEEDS_LINUX("Linux's way to count memory");
  const auto ran = Sandbox().bash("envtune try A=1 --runs 1 --metric peak_host_memory -- true");
  CHECK_THAT(ran.err, mentions("cannot be seen"));
}

TEST_CASE("sweep without settings takes the safe values of what the program reads") {
  NEEDS_LINUX("python3");
  const Sandbox box;
  box.write("program.py",
            "import os\nget = os.environ.get\nget('NVIDIA_TF32_OVERRIDE'), get('CUDA_LAUNCH_BLOCKING'), "
            "get('CUDA_DEVICE_MAX_CONNECTIONS')");
  const auto plan = box.bash("envtune sweep --dry-run --json -- python3 program.py").json();
  CHECK_THAT(plan["candidates"].dump(),
             mentions("CUDA_DEVICE_MAX_CONNECTIONS") && !mentions("TF32") && !mentions("BLOCKING"));
  CHECK_THAT(plan["left_out"].dump(), mentions("--allow-numerics") && mentions("CUDA_LAUNCH_BLOCKING"));
  CHECK_THAT(box.bash("envtune sweep --dry-run --allow-numerics -- python3 program.py").out,
             mentions("NVIDIA_TF32_OVERRIDE=1"));
  CHECK_THAT(box.bash("envtune sweep --dry-run -- python3 program.py").out, mentions("CUDA_LAUNCH_BLOCKING"));
  CHECK_THAT(box.bash("envtune sweep --runs 1 --html page.html -- python3 program.py").out,
             mentions("--allow-numerics: NVIDIA_TF32_OVERRIDE") && mentions("with nothing safe to try") &&
                 !mentions("CUDA_LAUNCH_BLOCKING"));
  CHECK_THAT(box.read("page.html"), mentions("CUDA_LAUNCH_BLOCKING"));
  const auto nothing = box.bash("envtune sweep -- true");
  CHECK(nothing.code == 2);
  CHECK_THAT(nothing.err, mentions("Name the settings"));
}

TEST_CASE("--settings-file takes the catalogued names that differ, and lists the rest") {
  const PlantedBox box("");
  box.write(
      "tips.env",
      "\xef\xbb\xbf# tips\r\nexport CUDA_MODULE_LOADING=\"EAGER\"\r\nTOKEN=hush\r\nOMP_NUM_THREADS=1\r\n");
  const auto ran = box.measure("sweep --settings-file tips.env --dry-run --json", {{"OMP_NUM_THREADS", "1"}});
  CHECK(ran.json()["candidates"] == Json::parse(R"([{"settings": {"CUDA_MODULE_LOADING": "EAGER"}}])"));
  CHECK_THAT(ran.err, mentions("TOKEN") && mentions("OMP_NUM_THREADS") && !mentions("hush"));
  CHECK(box.starts() == 0);
}

TEST_CASE("bad input exits 2 with its cause before any launch") {
  const PlantedBox box("");
  box.write("taken", "precious");
  box.write("data.csv", "1,2");
  box.write("binary", "\x1a is where Windows ends a text");
  box.script("script", "");
  std::string forty_by_forty;
  for (int value = 1; value <= 40; ++value) forty_by_forty += fmt::format("A={0} B={0} ", value);
  std::vector<std::pair<std::string, std::string>> rows{
      {"A=1 ./program -x", "A=1 -- ./program -x"},
      {"-- ./program", "needs a setting"},
      {"A=1", "-- bench"},
      {"'A B=1' -- ./program", "not a setting"},
      {"'CUDA_DEVICE_MAX_CONNECTIONS={1,32}' -- ./program",
       "CUDA_DEVICE_MAX_CONNECTIONS=1 CUDA_DEVICE_MAX_CONNECTIONS=32"},
      {"CUDA_LAUNCH_BLOKING -- ./program", "CUDA_LAUNCH_BLOCKING"},
      {forty_by_forty + "-- ./program", "limit"},
      {"A=1 --runs 5abc -- ./program", "--runs"},
      {"A=1 --budget soon -- ./program", "--budget"},
      {"A=1 --min-runs 9 --max-runs 3 -- ./program", "--min-runs"},
      {"A=1 --minimise x -- ./program", "--minimize"},
      {"A=1 --minimize time -- ./program", "capture group"},
      {"A=1 --check '(' -- ./program", "regular expression"},
      {"A=1 --minimize '(a)' --metric b -- ./program", "cannot be combined"},
      {"A=1 --fail-if slower -- ./program", "worse"},
      {"'OMP_NUM_THREADS={8..2..3}' -- ./program", "OMP_NUM_THREADS=8 OMP_NUM_THREADS=5 OMP_NUM_THREADS=2"},
      {"A=1 --input absent -- ./program", "absent"},
      {"A=1 --html no/folder.html -- ./program", runs_on_windows ? R"(no\folder.html)" : "no/folder.html"},
      {"A=1 --out no/folder -- ./program", runs_on_windows ? R"(no\folder)" : "no/folder"},
      {"A=1 --out taken -- ./program", "never overwritten"},
      {"A=1 --html taken -- ./program", "not a report"},
      {"A=1 --html script -- ./program", "is a program"},
      {"A=1 --out binary -- ./program", "never overwritten"},
      {"A=1 --html data.csv -- ./program data.csv", "the program uses"},
      {"A=1 --html data.csv --input data.csv -- ./program", "the program uses"},
      {"A=1 --html - -- ./program", "name of a file"},
      {"A=1 --out page.html -- ./program", "--html page.html"},
      {"export A=1 export B=2 -- ./program", "leave out 'export':\nenvtune try --json A=1 B=2 -- ./program"},
      {"A=1 — ./program", "two hyphens:\nenvtune try --json A=1 -- ./program"},
      {"A=1 - ./program", "two hyphens:\nenvtune try --json A=1 -- ./program"},
      {"A=1 –runs 3 -- ./program", "A=1 --runs 3 -- ./program"},
      {"A=1 --metric speed -- bench", "fp32"}};
  if (!runs_on_windows) {
    rows.insert(rows.end(), {{"A=1 -- program", "./program"},
                             {"A=1 --input <(echo once) -- ./program", "pipe"},
                             {"A=1 --html program -- ./program", "is a program"}});
  }
  for (const auto& [words, cause] : rows) {
    CAPTURE(words);
    const auto ran = box.type("envtune try --json " + words);
    CHECK(ran.code == 2);
    CHECK_THAT(ran.json()["error"]["message"].get<std::string>(), mentions(cause));
  }
  CHECK(box.starts() == 0);
  CHECK(box.read("taken") == "precious");
}

TEST_CASE("a baseline that fails exits 3, and leaves no file in the way") {
  const Sandbox box;
  box.program("broken", "echo no such model >&2; exit 7", ">&2 echo no such model\nexit 7");
  box.program("speed", "printf 'speed %d' 12", "echo speed 12");
  const auto crashed = box.type("envtune try A=1 --out run -- ./broken");
  CHECK(crashed.code == 3);
  CHECK_THAT(crashed.err, mentions("status 7") && mentions("\n       no such model"));
  const auto unmatched = box.type("envtune try A=1 --out run --maximize 'rate: (.*)' -- ./speed");
  CHECK(unmatched.code == 3);
  CHECK_THAT(unmatched.err, mentions("speed 12"));
}

TEST_CASE("on PoCL, bench shows a private cache, a lost device and an unread setting") {
  NEEDS_LINUX("Linux's OpenCL loader");
  Sandbox box;
  test::install_gpus(box, {test::a100_first});
  test::keep_only_pocl(box);
  const auto ran = box.bash(
      "envtune sweep POCL_WORK_GROUP_METHOD=loops POCL_DEVICES=none CUDA_MODULE_LOADING=EAGER --runs 2 "
      "--json --html page.html "
      "-- bench fp32 --api opencl");
  const auto json = ran.json();
  CHECK(json["candidates"][0]["metrics"][0]["name"] == "fp32");
  CHECK(json["candidates"][0]["rounds"] == 2);
  CHECK_THAT(json["notes"].dump(), mentions("private compile cache"));
  CHECK(json["candidates"][1]["failure"] == "no-device");
  const auto shows_any = [](const Json& devices) {
    return std::ranges::any_of(devices, [](const Json& device) { return !device.at("visible_as").empty(); });
  };
  CHECK(shows_any(json["devices"]));
  CHECK(json["candidates"][1]["devices"].size() == json["devices"].size());
  CHECK_FALSE(shows_any(json["candidates"][1]["devices"]));
  CHECK_THAT(ran.err, mentions("does not read CUDA_MODULE_LOADING"));
  CHECK_THAT(box.read("page.html"), mentions("<code>bench fp32 --api opencl</code> on "));
}

TEST_CASE("a sweep keeps a line for each setting on a narrow terminal") {
  const PlantedBox box("");
  const auto ran = box.measure("sweep CUDA_DEVICE_MAX_CONNECTIONS={1,2,4,32}", {{"COLUMNS", "80"}});
  CHECK_THAT(ran.out, mentions("CUDA_DEVICE_MAX_CONNECTIONS=32  same"));
}

TEST_CASE("a change that lacks the runs to be sure is not explained away") {
  const Sandbox box;
  box.program("program", "echo time: ${A:-2}.000", "if not defined A set A=2\necho time: %A%.000");
  CHECK_THAT(box.type(R"(envtune sweep A=1 --runs 3 --minimize 'time: (\S+)' -- ./program)").out,
             mentions("2.00× faster") && mentions("Too few runs to tell") && !mentions("effect found") &&
                 !mentions("not seen read"));
}

TEST_CASE("a smaller size is given in percent") {
  const Sandbox box;
  box.program("program", "echo memory: ${A:-1000}", "if not defined A set A=1000\necho memory: %A%");
  CHECK_THAT(box.type(R"(envtune sweep A={750,1500,4000} --minimize 'memory: (\S+)' -- ./program)").out,
             mentions("25.0% lower") && mentions("50.0% higher") && mentions("4.00× higher"));
}

TEST_CASE("unexpanded braces in an uncatalogued variable get a warning") {
  const auto ran = PlantedBox("").type("envtune try 'A={1,2}' --dry-run --json -- ./program");
  CHECK(ran.json()["candidates"][0]["settings"]["A"] == "{1,2}");
  CHECK_THAT(ran.err, mentions("repeat the name: A=1 A=2"));
}

TEST_CASE("--fail-if matches what tune ruled out") {
  const PlantedBox box("crash 0 K1=1\nwrong 0.5 K2=1\nscale 0.5 K3=1");
  CHECK(box.measure("tune K1=1 --seed 1 --fail-if failed").code == 1);
  CHECK(box.measure("tune K2=1 K3=1 --seed 1 --fail-if changes-result").code == 1);
  CHECK(box.type("envtune resume --fail-if failed").code == 0);
}

TEST_CASE("tune refuses, before any launch, a setting that --emit cannot express") {
  const PlantedBox box("");
  const auto refused = box.measure("tune -u K1 --emit dotenv", {{"K1", "1"}});
  CHECK(refused.code == 2);
  CHECK_THAT(refused.err, mentions("cannot express -u K1"));
  CHECK(box.starts() == 0);
}
