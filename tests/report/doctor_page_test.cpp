#include "report/page/doctor_page.hpp"

#include "doctor/diagnose_files.hpp"
#include "environment/formats/read.hpp"
#include "support/built_in.hpp"
#include "support/catch.hpp"

namespace envtune {
namespace {

Redactor redactor_under(const Settings& settings) {
  Redactor redactor(test::built_in());
  redactor.learn(recorded_environment(Environment().with(settings)));
  return redactor;
}

}  // namespace

TEST_CASE("what identifies a person or a card is marked, on either system") {
  auto redactor = redactor_under({{"USERPROFILE", R"(C:\Users\Ana Ruiz)"},
                                  {"COMPUTERNAME", "STUDIO-PC"},
                                  {"USER", "will"},
                                  {"CONDA_PREFIX", "/opt/envs/thesis"}});
  const auto [text, shown] = GENERATE(table<std::string, std::string>({
      {R"(C:\Users\Ana Ruiz\AppData)", R"([$USERPROFILE]\AppData)"},
      {R"(d:\users\Bo Lind\cache)", R"(d:\users\[user]\cache)"},
      {R"(\\studio-pc\models)", R"(\\[host]\models)"},
      {"/scratch/will/x will be slow", "/scratch/[user]/x will be slow"},
      {"/opt/envs/thesis/lib", "[$CONDA_PREFIX]/lib"},
      {"cut at /opt/envs/th…", "cut at [$CONDA_PREFIX]…"},
      {"GPU-8932f937-d72c-4106-c12f-20bd9faed9f6,GPU-51c0,GPU-8932", "GPU-[id1],GPU-[id2],GPU-[id1]"},
  }));
  CHECK(redactor.redacted(text) == shown);
}

TEST_CASE("what a maintainer needs is left as it is") {
  auto redactor = redactor_under({{"CUDA_VERSION", "12.4.1"},
                                  {"NODE_ENV", "production"},
                                  {"USER", "nvidia"},
                                  {"LIBRARY_PATH", "/usr/local/cuda/lib64/stubs"},
                                  {"OLLAMA_HOST", "0.0.0.0:11434"}});
  const std::string text =
      GENERATE("/usr/lib/x86_64-linux-gnu/libnvidia-ml.so.580.178.04", "NVIDIA A100-SXM4-80GB",
               "/usr/local/cuda/lib64/stubs", "nvidia-smi in production, with CUDA 12.4.1",
               "OLLAMA_HOST=0.0.0.0:11434", R"(C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.4\bin)",
               "max_split_size_mb:128,expandable_segments:True", "gfx90a;gfx1030;gfx1100");
  CHECK(redactor.redacted(text) == text);
}

TEST_CASE("doctor's page and Markdown have the fix, and no secret") {
  const std::vector files{
      read_env_file("export CUDA_DEVICE_ORDER=pci_bus_id\nexport DB_PASSWORD=swordfish\n"
                    "export CUDA_MODULE_LOADING=$DB_PASSWORD\n",
                    "job.sh")};
  const auto& catalogue = test::built_in();
  const auto diagnosis = diagnose_files(files, files[0].environments, std::nullopt, catalogue);
  Redactor redactor(catalogue);
  redactor.learn(files[0].environments[0]);
  const auto markup = GENERATE(page::Markup::html, page::Markup::markdown);
  CHECK_THAT(
      doctor_page(diagnosis, {.version = "1.2.3"}, catalogue, redactor, markup),
      mentions("export CUDA_DEVICE_ORDER=PCI_BUS_ID") && mentions("envtune 1.2.3") && !mentions("swordfish"));
}

}  // namespace envtune
