#include <algorithm>

#include "devices/inventory_json.hpp"
#include "doctor/diagnosed.hpp"
#include "doctor/output.hpp"
#include "support/built_in.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "support/settings.hpp"
#include "text/json.hpp"

namespace envtune {
namespace {

using test::alarms;
using test::built_in;
using test::diagnosed;

const Json& recorded() {
  static const auto json = Json::parse(os::read_file(test::source_path("tests/doctor/cases.json")));
  return json;
}

std::optional<Inventory> machine(const std::string& name) {
  if (name == "unknown") return std::nullopt;
  if (name == "no-gpu") return Inventory{};
  if (name == "older-apu-and-card") {
    return parse_inventory(R"([{"name": "AMD Radeon RX 7800 XT", "vendor": "amd", "kind": "discrete"},
                               {"name": "AMD Radeon 610M", "vendor": "amd", "kind": "integrated"}])",
                           name);
  }
  if (name != "unlike-cards") return inventory_from_json(recorded()["machines"].at(name));
  return parse_inventory(
      R"([{"name": "RTX 4090", "vendor": "nvidia", "kind": "discrete", "pci_bus_id": "65:00.0"},
                             {"name": "T400", "vendor": "nvidia", "kind": "discrete", "pci_bus_id": "17:00.0"}])",
      name);
}

Json alarms_in(const std::string& machine_name, std::string_view file) {
  return alarms(diagnosed(file, "test", machine(machine_name)));
}

std::string warnings_for(const Settings& settings, const Settings& baseline = {}) {
  std::string text;
  for (const auto& finding : check_settings(settings, Environment().with(baseline), built_in()))
    text += describe(finding) + '\n';
  return text;
}

}  // namespace

TEST_CASE("each recorded case is diagnosed once, and its fix removes it") {
  for (const auto& example : recorded()["cases"]) {
    const auto environment = Environment().with(test::settings_from_json(example["env"]));
    const auto inventory = machine(example["machine"]);
    const auto found = alarms(diagnosed(environment, inventory));
    INFO(example.dump() << '\n' << found.dump(2));
    CHECK(found.size() == (example["flag"].is_null() ? 0 : 1));
    if (found.empty()) continue;
    CHECK(found[0]["variables"][0] == example["flag"]);
    CHECK_THAT(found[0]["message"].get<std::string>() + found[0]["fix"].get<std::string>(),
               mentions(example.value("mention", "")));

    const auto fixed = environment.with(test::settings_from_json(found[0]["settings"]));
    for (const auto& left : alarms(diagnosed(fixed, inventory))) {
      CHECK(left["check"] == "debug-switch");  // "true" is corrected to 1, which turns one on.
      CHECK(found[0]["check"] == "value");
    }
  }
}

TEST_CASE("each kind of fault is named with its variable") {
  const std::string windows = "OS=Windows_NT\r\n";
  const std::string compiler = R"(C:\VS\VC\Tools\MSVC\14.39\bin\Hostx64\x64)";
  // The machine, the env file, and then the check, the variable and a text of the only alarm.
  using Row = std::array<std::string, 5>;
  const auto [machine_name, file, check, variable, text] = GENERATE_COPY(values<Row>({
      {"nvidia-1", "SHLVL=1\nCUDA_DEVICE_ORDER=\"PCI_BUS_ID\"", "value", "CUDA_DEVICE_ORDER",
       "export CUDA_DEVICE_ORDER=PCI_BUS_ID"},
      {"nvidia-1", "CUDA_MODULE_LOADING=EAGER\r\nSHLVL=1\nA=1\n", "value", "CUDA_MODULE_LOADING",
       "Line 1 of test: "},
      {"nvidia-1", "CUDA_CACHE_PATH=", "value", "CUDA_CACHE_PATH", "unset CUDA_CACHE_PATH"},
      {"nvidia-1", "CUDA_DEVICE_MAX_CONNECTIONS=0", "value", "CUDA_DEVICE_MAX_CONNECTIONS", "32"},
      {"nvidia-1", "NCCL_BUFFSIZE=4M", "value", "NCCL_BUFFSIZE", "4194304"},
      {"nvidia-1", "PYTORCH_CUDA_ALLOC_CONF=expandable_segment:True", "value", "PYTORCH_CUDA_ALLOC_CONF",
       "expandable_segments:True"},
      {"nvidia-1", "CUDA_PROFILE=1", "dead-variable", "CUDA_PROFILE", "removed"},
      {"nvidia-1", "NCCL_MAX_NCHANNELS=8\nNCCL_MAX_NRINGS=2", "overridden", "NCCL_MAX_NRINGS",
       "Lines 1 and 2"},
      {"amd-2", "AMD_SERIALIZE_KERNEL=3", "debug-switch", "AMD_SERIALIZE_KERNEL", "unset"},
      {"amd-2", "AMD_LOG_LEVEL=4", "debug-switch", "AMD_LOG_LEVEL", "unset"},
      {"nvidia-1", "cuda_visible_devices=0", "name", "cuda_visible_devices", "export CUDA_VISIBLE_DEVICES=0"},
      {"nvidia-1", "CUDA-LAUNCH-BLOCKING=0", "name", "CUDA-LAUNCH-BLOCKING", "CUDA_LAUNCH_BLOCKING"},
      {"nvidia-4", "CUDA_VISIBLE_DEVICES=0 1", "mask", "CUDA_VISIBLE_DEVICES", "0,1"},
      {"nvidia-4", "CUDA_VISIBLE_DEVICES=0,-1,2", "mask", "CUDA_VISIBLE_DEVICES", "1 device"},
      {"nvidia-4", "CUDA_VISIBLE_DEVICES=-1", "mask", "CUDA_VISIBLE_DEVICES", "hides every"},
      {"unknown", "CUDA_VISIBLE_DEVICES=all", "mask", "CUDA_VISIBLE_DEVICES", "unset CUDA_VISIBLE_DEVICES"},
      {"no-gpu", "CUDA_VISIBLE_DEVICES=0-3", "mask", "CUDA_VISIBLE_DEVICES", "0,1,2,3"},
      {"amd-2", "HIP_VISIBLE_DEVICES=0, 1", "mask", "HIP_VISIBLE_DEVICES", "0,1"},
      {"amd-2", "ROCR_VISIBLE_DEVICES=1\nCUDA_VISIBLE_DEVICES=1", "stacked-masks", "CUDA_VISIBLE_DEVICES",
       "ROCR_VISIBLE_DEVICES=1"},
      {"unknown", "ROCR_VISIBLE_DEVICES=2,3\nHIP_VISIBLE_DEVICES=2,3", "stacked-masks", "HIP_VISIBLE_DEVICES",
       "2 GPUs"},
      {"amd-2", "HIP_VISIBLE_DEVICES=0\nCUDA_VISIBLE_DEVICES=1", "overridden", "CUDA_VISIBLE_DEVICES",
       "HIP_VISIBLE_DEVICES"},
      {"apu-and-card", "ROCR_VISIBLE_DEVICES=0,1", "integrated-first", "HIP_VISIBLE_DEVICES",
       "export HIP_VISIBLE_DEVICES=1"},
      {"unlike-cards", "CUDA_VISIBLE_DEVICES=0", "device-order", "CUDA_DEVICE_ORDER", "PCI_BUS_ID"},
      {"amd-2", "HSA_OVERRIDE_GFX_VERSION=gfx1030", "value", "HSA_OVERRIDE_GFX_VERSION", "10.3.0"},
      {"apu-and-card", "HIP_VISIBLE_DEVICES=1\nHSA_OVERRIDE_GFX_VERSION=10.3.0", "gfx-override",
       "HSA_OVERRIDE_GFX_VERSION", "is RDNA 3"},
      {"unknown", "export LD_LIBRARY_PATH=/cuda/lib64/stubs/:$LD_LIBRARY_PATH", "stubs-folder",
       "LD_LIBRARY_PATH", "LIBRARY_PATH is"},
      {"unknown", "export LD_LIBRARY_PATH=/cuda/stubs${LD_LIBRARY_PATH:+:${LD_LIBRARY_PATH}}", "stubs-folder",
       "LD_LIBRARY_PATH", "holds /cuda/stubs. "},
      {"unknown", "LD_LIBRARY_PATH=/a;/cuda/stubs;/b", "stubs-folder", "LD_LIBRARY_PATH",
       "export LD_LIBRARY_PATH=/a:/b"},
      {"unknown", "LD_PRELOAD='/cuda/stubs/libcuda.so libjemalloc.so'", "stubs-folder", "LD_PRELOAD",
       "export LD_PRELOAD=libjemalloc.so"},
      {"older-apu-and-card", "HSA_OVERRIDE_GFX_VERSION=11.0.0", "gfx-override", "HSA_OVERRIDE_GFX_VERSION",
       "610M"},
      {"unknown", "PYTORCH_CUDA_ALLOC_CONF=\nPYTORCH_ALLOC_CONF=expandable_segments:True", "overridden",
       "PYTORCH_ALLOC_CONF", "unset PYTORCH_CUDA_ALLOC_CONF"},
      {"unknown", "export NCCL_MAX_NCHANNELS=8 NCCL_MAX_NRINGS=2", "overridden", "NCCL_MAX_NRINGS",
       "Line 1 of test: "},
      {"unknown", "CUDA_HOME=$HOME/cuda-11.8\nPATH=/opt/cuda-12.4/bin", "toolkit-mismatch", "CUDA_HOME",
       "Put its bin folder first"},
      {"unknown", "$env:Cuda_Device_Order = 'pci_bus_id'", "value", "Cuda_Device_Order",
       "$env:CUDA_DEVICE_ORDER = 'PCI_BUS_ID'"},
      {"unknown", "$env:CUDA_PATH = 'C:\\CUDA\\v12.4'\n$env:Path = \"C:\\CUDA\\v11.8\\bin;$env:Path\"",
       "toolkit-mismatch", "CUDA_PATH", R"($env:Path = 'C:\CUDA\v12.4\bin;' + $env:Path)"},
      {"unknown", "set -gx CUDA_LAUNCH_BLOCKING 1", "debug-switch", "CUDA_LAUNCH_BLOCKING",
       "Remove CUDA_LAUNCH_BLOCKING from line 1"},
      {"unknown", "set TEMP=C:\\a;C:\\b", "temporary-folder", "TEMP", "set \"TEMP=C:\\a\""},
      {"unknown", "CUDA_CACHE_DISABLE=1", "cache-disabled", "CUDA_CACHE_DISABLE", "unset"},
      {"unknown", "POCL_KERNEL_CACHE=0", "cache-disabled", "POCL_KERNEL_CACHE", "unset"},
      {"unknown", "CUDA_CACHE_MAXSIZE=4096", "cache-disabled", "CUDA_CACHE_MAXSIZE", "bytes"},
      {"unknown", "export CUDA_HOME=$CUDA_HOME:/opt/cuda", "toolkit-folder", "CUDA_HOME",
       "export CUDA_HOME=/opt/cuda"},
      {"unknown", "CUDA_HOME=/opt/cuda/bin", "toolkit-folder", "CUDA_HOME", "export CUDA_HOME=/opt/cuda"},
      {"unknown", "CUDA_HOME=/opt/cuda-11.8\nPATH=/opt/cuda-12.4/bin", "toolkit-mismatch", "CUDA_HOME",
       "12.4"},
      {"unknown", "TMPDIR=/tmp:/var/tmp", "temporary-folder", "TMPDIR", "list"},
      {"unknown", windows + "Tmp=C:\\\xCF\xEE\xEB", "non-ascii-path", "Tmp", "set \"TMP=C:\\Temp\""},
      {"unknown", windows + "USERPROFILE=C:\\Users\\Müller", "non-ascii-path", "USERPROFILE", "Müller"},
      {"unknown", windows + "TEMP=C:\\Temp;C:\\CUDA\\bin", "temporary-folder", "TEMP", "list"},
      {"nvidia-1", windows + "Cuda_Visible_Devices=\"0\"", "mask", "Cuda_Visible_Devices",
       "set \"CUDA_VISIBLE_DEVICES=0\""},
      {"unknown", windows + "CUDA_PATH=C:\\CUDA\\v12.4\r\nPath=C:\\CUDA\\v11.8\\bin;" + compiler,
       "toolkit-mismatch", "CUDA_PATH", "11.8"},
      {"unknown", windows + "CUDA_PATH=C:\\CUDA\\v12.4\r\nPath=" + compiler, "toolkit-mismatch", "CUDA_PATH",
       "not on Path"},
      {"unknown", windows + "CUDA_PATH=C:\\CUDA\\v12.4\r\nPath=C:\\CUDA\\v12.4\\bin", "host-compiler", "Path",
       "cl.exe"},
  }));
  const auto found = alarms_in(machine_name, file);
  INFO(file << '\n' << found.dump(2));
  REQUIRE(found.size() == 1);
  CHECK(found[0]["check"] == check);
  CHECK(found[0]["variables"][0] == variable);
  CHECK_THAT(found[0]["message"].get<std::string>() + found[0]["fix"].get<std::string>(), mentions(text));
}

TEST_CASE("sound settings raise no alarm") {
  const auto [machine_name, file] = GENERATE(table<std::string, std::string>({
      {"nvidia-2", "CUDA_LAUNCH_BLOCKING=0\nCUDA_CACHE_DISABLE=0\nNCCL_DEBUG=WARN"},
      {"nvidia-2", "CUDA_VISIBLE_DEVICES=GPU-2b12cd34"},
      {"nvidia-2", "CUDA_VISIBLE_DEVICES=1,0,"},
      {"nvidia-1", "OLLAMA_MODEL=llama3\nVLLM_HOST=0.0.0.0\nSGLANG_HOST=localhost"},
      {"nvidia-1", "SHLVL=1\nOLLAMA_NUM_PARALLEL=\"2\""},
      {"nvidia-2",
       "export CUDA_VISIBLE_DEVICES=${GPU:-0}\nexport "
       "CUDA_HOME=${CUDA_HOME:-/opt/cuda}\nOMP_NUM_THREADS=$(nproc)"},
      {"nvidia-4", "CUDA_VISIBLE_DEVICES=2,3\nROCR_VISIBLE_DEVICES=2,3\nGPU_DEVICE_ORDINAL=2,3"},
      {"unknown", "CUDA_VISIBLE_DEVICES=2,3\nROCR_VISIBLE_DEVICES=2,3\nGPU_DEVICE_ORDINAL=2,3"},
      {"unknown", "CUDA_VISIBLE_DEVICES=MIG-8c9d0e1f-5e6f-4a7b-8c9d-0e1f2a3b4c5d"},
      {"no-gpu", "CUDA_VISIBLE_DEVICES=\nHIP_VISIBLE_DEVICES=0"},
      {"amd-2", "ROCR_VISIBLE_DEVICES=1\nHIP_VISIBLE_DEVICES=0\nCUDA_VISIBLE_DEVICES=0"},
      {"apu-and-card",
       "HIP_VISIBLE_DEVICES=1\nHSA_OVERRIDE_GFX_VERSION=11.0.0\nHSA_OVERRIDE_GFX_VERSION_1=11.0.0"},
      {"unlike-cards", "CUDA_DEVICE_ORDER=PCI_BUS_ID\nCUDA_VISIBLE_DEVICES=1"},
      {"older-apu-and-card", "HIP_VISIBLE_DEVICES=0\nHSA_OVERRIDE_GFX_VERSION=11.0.0"},
      {"older-apu-and-card", "HSA_OVERRIDE_GFX_VERSION=11.0.0\nHSA_OVERRIDE_GFX_VERSION_2=10.3.0"},
      {"amd-2", "HIP_VISIBLE_DEVICES=$GPU\nCUDA_VISIBLE_DEVICES=1"},
      {"unknown", "CUDA_HOME=/opt/cuda/12.4\nPATH=/opt/openmpi-4.1-cuda-11.8/bin:/opt/cuda/12.4/bin"},
      {"unknown", "LD_PRELOAD=/my/stubs/libclock.so\nRUSTICL_DEBUG=perf"},
      {"unknown", "set cuda_visible_devices=0\nset CUDA_PATH=C:\\CUDA\\v12.4\nset Path=C:\\mine;%Path%"},
      {"no-gpu", "POCL_MAX_PTHREAD_COUNT=2\nPOCL_CPU_MAX_CU_COUNT=2\nPOCL_PTHREAD0_PARAMETERS=x"},
      {"unknown", "OS=Windows_NT\nPath=C:\\Windows\nUSERNAME=Пользователь"},
  }));
  INFO(file);
  CHECK(alarms_in(machine_name, file) == Json::array());
}

TEST_CASE("a mask that misses its aim is named, and the fix removes it") {
  const auto [machine_name, name, value] =
      GENERATE(table<std::string, std::string, std::string>({{"nvidia-2", "HIP_VISIBLE_DEVICES", "1"},
                                                             {"unknown", "GPU_DEVICE_ORDINAL", "0-1"},
                                                             {"apu-and-card", "CUDA_VISIBLE_DEVICES", "0"}}));
  const auto environment = Environment().with({{name, value}});
  const auto found = alarms(diagnosed(environment, machine(machine_name)));
  INFO(name << ": " << found.dump(2));
  REQUIRE(found.size() == 1);
  CHECK(std::ranges::count(found[0]["variables"].get<std::vector<std::string>>(), name) == 1);
  const auto fixed = environment.with(test::settings_from_json(found[0]["settings"]));
  CHECK(alarms(diagnosed(fixed, machine(machine_name))).empty());
}

TEST_CASE("a line that sets two variables is cited once") {
  const auto findings = diagnosed("export A=1 B=2", "test", std::nullopt).findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].lines == std::vector<FileLine>{{"test", 1}});
}

TEST_CASE("what is worth knowing but harmless is a note") {
  const auto [machine_name, file, check] = GENERATE(table<std::string, std::string, Check>(
      {{"nvidia-1", "CUDA_DEVICE_MAX_CONNECTIONS=32\r\nSHLVL=1\nA=1", Check::value},
       {"nvidia-1", "NCCL_MAX_NRINGS=2", Check::deprecated},
       {"amd-2", "GPU_DEVICE_ORDINAL=1", Check::unread_mask},
       {"amd-2", "ROCR_VISIBLE_DEVICES=1\nHIP_VISIBLE_DEVICES=0", Check::stacked_masks},
       {"nvidia-1", "OLLAMA_TURBO_MODE=1", Check::name},
       {"no-gpu", "A=1", Check::no_gpu},
       {"unknown", "", Check::env_file},
       {"unknown", "A=1\nA=2", Check::env_file}}));
  INFO(file);
  const auto findings = diagnosed(file, "test", machine(machine_name)).findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].check == check);
  CHECK(findings[0].severity == Severity::note);
}

TEST_CASE("the environments of usual images, jobs and prompts raise no alarm") {
  for (const auto& file : std::filesystem::directory_iterator(test::source_path("tests/doctor/healthy"))) {
    for (const auto* name : {"nvidia-2", "amd-2", "no-gpu", "unknown"}) {
      INFO(file.path() << " on " << name);
      CHECK(alarms_in(name, os::read_file(file)) == Json::array());
    }
  }
}

TEST_CASE("settings are checked before a launch") {
  CHECK(warnings_for({{"CUDA_LAUNCH_BLOCKING", "1"},
                      {"CUDA_CACHE_DISABLE", "1"},
                      {"MY_OWN", "x"},
                      {"CUDA_PROFILE", std::nullopt}},
                     {{"CUDA_DEVICE_ORDER", "wrong"}})
            .empty());
  CHECK_THAT(warnings_for({{"CUDA_SCALE_LAUNCH_QUEUES", "4"}, {"CUDA_SCALE_LAUNCH_QUEUES", "2x"}}),
             mentions("CUDA_SCALE_LAUNCH_QUEUES=4x"));
  CHECK_THAT(warnings_for({{"CUDA_LAUNCH_BLOKING", "1"}}), mentions("Did you mean CUDA_LAUNCH_BLOCKING?"));
  CHECK_THAT(warnings_for({{"CUDA_VISIBLE_DEVICES", "0-1"}}), mentions("CUDA_VISIBLE_DEVICES=0,1"));
  CHECK_THAT(warnings_for({{"NCCL_MAX_NRINGS", "2"}}, {{"NCCL_MAX_NCHANNELS", "8"}}), mentions("is ignored"));
}

TEST_CASE("the manual lists every check") {
  const auto manual = os::read_file(test::source_path("docs/reference/doctor.md"));
  for (const auto& name : all_names<Check>()) CHECK(contains(manual, "| `" + name + "` |"));
  CHECK(name_of(Check::env_file) == all_names<Check>().back());
}

}  // namespace envtune
