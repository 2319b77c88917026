#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "devices/inventory_json.hpp"
#include "doctor/diagnosed.hpp"
#include "errors.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

const Json& recorded_files() {
  static const auto json = Json::parse(os::read_file(test::source_path("tests/doctor/files.json")));
  return json;
}

Json file_alarms(std::string_view text, const std::string& name, const std::string& machine = "nvidia-2") {
  return test::alarms(
      test::diagnosed(text, name, inventory_from_json(recorded_files()["machines"].at(machine))));
}

/// For text in ASCII.
std::string as_utf16(std::string_view text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : text) bytes += {c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("each recorded file gets its diagnosis, however it was saved") {
  for (const auto& example : recorded_files()["cases"]) {
    const auto text = boost::replace_all_copy(example["text"].get<std::string>(), "\r\n", "\n");
    const auto found = file_alarms(text, example["name"], example["machine"]);
    INFO(text << found.dump(2));
    CHECK(found.size() == (example["flag"].is_null() ? 0 : 1));
    for (const auto& alarm : found) {
      const auto fix = alarm["fix"].get<std::string>();
      CHECK(has(alarm["variables"], example["flag"]));
      CHECK_THAT(alarm["message"].get<std::string>() + fix, mentions(example.value("mention", "")));
      CHECK_THAT(fix, !mentions(example.value("never", "\b")));
    }
    const auto with_crlf = boost::replace_all_copy(text, "\n", "\r\n");
    for (const auto& saved : {with_crlf, std::string(utf8_mark) + text + "\n\n", as_utf16(with_crlf)})
      CHECK(file_alarms(saved, example["name"], example["machine"]) == found);
  }
}

TEST_CASE("a fix is in the syntax of the line that it replaces") {
  const auto [name, text, line, fix] = GENERATE(table<std::string, std::string, int, std::string>({
      {"run.sh", "cd x\nexport CUDA_VISIBLE_DEVICES=0-1\npython x.py", 2,
       "\nexport CUDA_VISIBLE_DEVICES=0,1"},
      {"run.sh", "CUDA_VISIBLE_DEVICES=0-1 python x.py", 1, "\nCUDA_VISIBLE_DEVICES=0,1"},
      {"run.sh", "docker run --gpus all \\\n -e CUDA_VISIBLE_DEVICES=0-1 image", 2,
       "\n-e CUDA_VISIBLE_DEVICES=0,1"},
      {".env", "CUDA_VISIBLE_DEVICES=0-1", 1, "\nCUDA_VISIBLE_DEVICES=0,1"},
      {"run.bat", "set CUDA_VISIBLE_DEVICES=0-1", 1, "\nset \"CUDA_VISIBLE_DEVICES=0,1\""},
      {"run.bat", "setx CUDA_VISIBLE_DEVICES 0-1", 1, "\nsetx CUDA_VISIBLE_DEVICES \"0,1\""},
      {"run.ps1", "$env:CUDA_VISIBLE_DEVICES = 0,1", 1, "\n$env:CUDA_VISIBLE_DEVICES = '0,1'"},
      {"a.service", "[Service]\nEnvironment=CUDA_VISIBLE_DEVICES=0-1", 2,
       "\nEnvironment=\"CUDA_VISIBLE_DEVICES=0,1\""},
      {"Dockerfile", "FROM x\nENV CUDA_VISIBLE_DEVICES 0-1", 2, "\nENV CUDA_VISIBLE_DEVICES=0,1"},
      {"compose.yaml", "services:\n a:\n  gpus: all\n  environment:\n   - CUDA_VISIBLE_DEVICES=0-1", 5,
       "\n- CUDA_VISIBLE_DEVICES=0,1"},
      {"compose.yaml", "services:\n a:\n  gpus: all\n  environment:\n   CUDA_VISIBLE_DEVICES: 0-1", 5,
       "\nCUDA_VISIBLE_DEVICES: \"0,1\""},
      {"launch.json", "{\"configurations\": [{\n\"env\": {\"CUDA_VISIBLE_DEVICES\": \"0-1\"}}]}", 2,
       "\n\"CUDA_VISIBLE_DEVICES\": \"0,1\""},
      {"run.sh", "export CUDA_LAUNCH_BLOCKING=1", 1, "# Remove CUDA_LAUNCH_BLOCKING from line 1."},
  }));
  const auto found = file_alarms(text, name);
  INFO(text << '\n' << found.dump(2));
  REQUIRE(found.size() == 1);
  CHECK(found[0]["file"] == name);
  CHECK(found[0]["lines"] == Json::array({line}));
  CHECK(found[0]["fix"].get<std::string>().ends_with(fix));
}

TEST_CASE("a fault that services share is one finding, which names them") {
  const auto found = file_alarms(
      "services:\n a:\n  gpus: all\n  environment: [CUDA_VISIBLE_DEVICES=all]\n db:\n  image: postgres\n"
      " b:\n  gpus: all\n  environment: [CUDA_VISIBLE_DEVICES=all]\n",
      "compose.yaml");
  REQUIRE(found.size() == 1);
  CHECK_THAT(found[0]["message"].get<std::string>(), mentions("Lines 4 and 9 of compose.yaml (a and b): "));
}

TEST_CASE("a script's other commands do not lack the mask that its program is given") {
  const std::string script = "export A=1\ncd work\nHIP_VISIBLE_DEVICES=1 python train.py\n";
  CHECK(file_alarms(script, "run.sh", "gfx1036-apu-and-gfx1100") == Json::array());
}

TEST_CASE("a file that a script takes variables from is named, and is no finding") {
  const auto diagnosis =
      test::diagnosed(". ./gpu.env\nexport A=1\npython train.py\n", "run.sh", std::nullopt);
  CHECK(diagnosis.findings.empty());
  CHECK_THAT(diagnosis.checked.back().summary, mentions("./gpu.env"));
}

TEST_CASE("the summary calls no GPU hidden by a mask that is unknown, or that is not really set") {
  const auto machine = inventory_from_json(recorded_files()["machines"]["nvidia-2"]);
  const auto summary_for = [&](const std::string& line) {
    return diagnosis_json(test::diagnosed(line + "\npython train.py\n", "run.sh", machine))["checked"].dump();
  };
  CHECK_THAT(summary_for("export CUDA_VISIBLE_DEVICES=1"), mentions("(hidden)"));
  CHECK_THAT(summary_for("export CUDA_VISIBLE_DEVICES=$1"), !mentions("(hidden)"));
  CHECK_THAT(summary_for("CUDA_VISIBLE_DEVICES=1"), !mentions("(hidden)"));
}

TEST_CASE("one of several commands may be kept off the GPUs") {
  const std::string merge = "CUDA_VISIBLE_DEVICES= python merge.py\n";
  CHECK(file_alarms(merge, "run.sh").size() == 1);
  CHECK(file_alarms("CUDA_VISIBLE_DEVICES=0 python train.py\n" + merge, "run.sh") == Json::array());
}

TEST_CASE("no fix brings a misread mask into force over a scheduler's") {
  const auto found = file_alarms("#SBATCH --gres=gpu:1\nexport CUDA_VISIBLE_DEVICES = 2,3\npython x.py\n",
                                 "job.sh", "nvidia-4");
  REQUIRE(found.size() == 1);
  CHECK(found[0]["check"] == "job");
}

TEST_CASE("a line under a condition is blamed only for what is wrong on any machine") {
  const auto alarms_for = [](const std::string& line) {
    return file_alarms("if [ -n \"$BIG\" ]; then\n  export " + line + "\nfi\npython train.py\n", "run.sh")
        .size();
  };
  CHECK(alarms_for("CUDA_VISIBLE_DEVICES=4,5,6,7") == 0);
  CHECK(alarms_for("CUDA_VISIBLE_DEVICES=-1") == 0);
  CHECK(alarms_for("CUDA_LAUNCH_BLOCKING=1") == 0);
  CHECK(alarms_for("CUDA_VISIBLE_DEVICES=all") == 1);
}

TEST_CASE("the fix of a misread line repeats no secret, and no value that only running could tell") {
  for (const std::string value : {"HF_TOKEN = hf_abcdefghijklmnopqrstuvwxyz0123456789", "MY_OWN = hf_abc",
                                  "CUDA_CACHE_PATH = $HOME/x"}) {
    const auto found = file_alarms("export " + value + "\npython x.py\n", "run.sh");
    REQUIRE(found.size() == 1);
    CHECK(found[0]["settings"].empty());
    CHECK_THAT(found.dump(), !mentions("hf_abc"));
  }
}

TEST_CASE("a damaged file is refused, or diagnosed in output that is safe") {
  const std::vector<std::string> pieces{"\n", "\r", "\"", "'", "\\", "$(",   "${",
                                        "%",  "{",  "[",  " ", "=",  "\xCF", "\x1B[31m"};
  std::mt19937 random(2);
  int accepted = 0;
  for (int round = 0; round < 400; ++round) {
    const auto& example = recorded_files()["cases"][round % recorded_files()["cases"].size()];
    auto text = example["text"].get<std::string>();
    for (auto count = 1 + random() % 4; count > 0; --count) {
      const auto at = random() % text.size();
      text.replace(at, random() % 3, pieces[random() % pieces.size()]);
    }
    INFO(printable(text));
    Diagnosis diagnosis;
    try {
      diagnosis = test::diagnosed(text, example["name"], std::nullopt);
    } catch (const UsageError&) {
      continue;
    }
    ++accepted;
    const auto output = diagnosis_text(diagnosis, {});
    REQUIRE(output == valid_utf8(output));
    REQUIRE(output.find_first_of("\x1B\r") == std::string::npos);
    REQUIRE(Json::accept(json_line(diagnosis_json(diagnosis))));
  }
  CHECK(accepted > 300);
}

}  // namespace envtune
