// Where doctor and devices take variables from: files, a process or a service.

#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "text/json.hpp"

namespace envtune {
namespace {

using namespace std::string_literals;

struct TwoCards : test::Sandbox {
  TwoCards() {
    write("gpus.txt",
          "GPU 0: NVIDIA A100 (UUID: GPU-1b12cd34-5e6f-4a7b-8c9d-0e1f2a3b4c5d)\n"
          "GPU 1: NVIDIA A100 (UUID: GPU-2b12cd34-5e6f-4a7b-8c9d-0e1f2a3b4c5d)\n");
  }

  /// Runs the line while a process with those variables lives, whose number is in the file `pid`.
  [[nodiscard]] test::Ran beside_process(const std::string& variables, const std::string& line) const {
    return bash("mkfifo started; " + variables +
                " sh -c 'echo $$ > started; exec sleep 60' >/dev/null 2>&1 & cat started > pid; " + line +
                "; status=$?; kill $(cat pid); rm started; exit $status");
  }
};

}  // namespace

TEST_CASE_METHOD(TwoCards, "every env file is read, and a later value wins") {
  write("first.env", "CUDA_LAUNCH_BLOCKING=1\nCUDA_VISIBLE_DEVICES=7\n");
  write("second.env", "CUDA_VISIBLE_DEVICES=0-1\n");
  const auto ran =
      envtune({"doctor", "--env-file", "first.env", "--env-file", "second.env", "--inventory", "gpus.txt"});
  CHECK(ran.code == 0);
  CHECK_THAT(ran.out, mentions("Line 1 of first.env: CUDA_LAUNCH_BLOCKING=1") &&
                          mentions("Line 1 of second.env: CUDA_VISIBLE_DEVICES=0-1") && !mentions("=7"));
}

TEST_CASE_METHOD(TwoCards, "devices asks which of several services is meant") {
  write("compose.yaml",
        "services:\n  a:\n    gpus: all\n    environment: [CUDA_VISIBLE_DEVICES=0]\n"
        "  b:\n    gpus: all\n    environment: [CUDA_VISIBLE_DEVICES=1]\n");
  const std::string line = "envtune devices --inventory gpus.txt --env-file compose.yaml";
  const auto unchosen = bash(line);
  CHECK(unchosen.code == 2);
  CHECK_THAT(unchosen.err, mentions("--part a or b"));
  CHECK(bash(line + " --part b --json").json()["masks"][0]["value"] == "1");
  CHECK_THAT(bash(line + " --part c").err, mentions("--part takes a or b"));
}

TEST_CASE_METHOD(TwoCards, "devices counts a container's mask within the GPUs that it is given") {
  write("start.sh", "docker run --gpus device=1 -e CUDA_VISIBLE_DEVICES=0 image\n");
  const auto shown =
      envtune({"devices", "--inventory", "gpus.txt", "--env-file", "start.sh", "--json"}).json();
  REQUIRE(shown["devices"].size() == 1);
  CHECK_THAT(shown["devices"][0]["uuid"].get<std::string>(), mentions("GPU-2b12"));
  CHECK_FALSE(shown["devices"][0]["visible_as"].empty());
}

TEST_CASE_METHOD(TwoCards, "devices shows no card in a container whose list asks for none") {
  write("start.sh", "docker run --runtime nvidia -e NVIDIA_VISIBLE_DEVICES=void image\n");
  const auto ran =
      successful(envtune({"devices", "--inventory", "gpus.txt", "--env-file", "start.sh", "--json"}));
  CHECK(ran.json()["devices"].empty());
  CHECK_THAT(ran.err, mentions("NVIDIA_VISIBLE_DEVICES=void gives the container no"));
}

TEST_CASE_METHOD(TwoCards, "devices refuses a file that its own reader would") {
  write("compose.yaml", "services:\n  a:\n\tenvironment: [A=1]\n");
  const auto ran = envtune({"devices", "--inventory", "gpus.txt", "--env-file", "compose.yaml"});
  CHECK(ran.code == 2);
  CHECK_THAT(ran.err, mentions("line 3 of compose.yaml"));
}

TEST_CASE_METHOD(TwoCards, "a secret that slipped into a mask is not shown") {
  write(".env", "CUDA_VISIBLE_DEVICES=0 HF_TOKEN=opensesame\n");
  const auto ran =
      bash(GENERATE("envtune devices"s, "envtune doctor"s) + " --inventory gpus.txt --env-file .env");
  CHECK_THAT(ran.out + ran.err, mentions("CUDA_VISIBLE_DEVICES") && !mentions("opensesame"));
}

TEST_CASE_METHOD(TwoCards, "devices blames no mask that only running could tell") {
  write("run.sh", "export CUDA_VISIBLE_DEVICES=$1\npython train.py\n");
  const auto ran = envtune({"devices", "--inventory", "gpus.txt", "--env-file", "run.sh", "--json"});
  CHECK(ran.json()["masks"].empty());
  CHECK_THAT(ran.err, mentions("only running it could tell: CUDA_VISIBLE_DEVICES"));
}

TEST_CASE_METHOD(TwoCards, "doctor and devices read a running process") {
  const auto doctor =
      beside_process("CUDA_VISIBLE_DEVICES=5", "envtune doctor --inventory gpus.txt --pid $(cat pid)");
  CHECK(doctor.code == 1);
  CHECK_THAT(doctor.out, mentions("CUDA_VISIBLE_DEVICES=5 hides every device"));
  const auto devices = beside_process("OCL_ICD_VENDORS=/nowhere", "envtune devices --json --pid $(cat pid)");
  CHECK(devices.code == 0);
  CHECK_THAT(devices.out, mentions("CL_PLATFORM_NOT_FOUND_KHR"));

  const auto gone = envtune({"doctor", "--pid", "2000000000"});
  CHECK(gone.code == 2);
  CHECK_THAT(gone.err, mentions("no process 2000000000"));
}

TEST_CASE_METHOD(TwoCards, "a service's fixes are lines for its unit") {
  script("bin/systemctl", "case $* in *--user*llm) echo MainPID=$(cat pid) ;; *) echo MainPID=0 ;; esac");
  const std::string doctor = "PATH=$PWD/bin:$PATH envtune doctor --inventory gpus.txt --service ";
  CHECK_THAT(beside_process("CUDA_VISIBLE_DEVICES=0-1", doctor + "llm").out,
             mentions("Environment=\"CUDA_VISIBLE_DEVICES=0,1\"") && mentions("systemctl edit"));
  const auto stopped = bash(doctor + "other");
  CHECK(stopped.code == 2);
  CHECK_THAT(stopped.err, mentions("not running") && mentions("systemctl cat other"));
}

TEST_CASE_METHOD(TwoCards, "doctor points to bisect when it finds nothing") {
  write("run.sh", "export CUDA_VISIBLE_DEVICES=1\npython train.py\n");
  CHECK_THAT(envtune({"doctor", "--env-file", "run.sh"}).out, mentions("envtune bisect --good"));
}

}  // namespace envtune
