#include "devices/masks/masks.hpp"
#include "doctor/built_environments.hpp"

namespace envtune::test {
namespace {

constexpr auto two_cards = "A100|A100";
constexpr auto four_cards = "A100|A100|A100|A100";
constexpr auto four_amd_cards = "MI210/gfx90a|MI210/gfx90a|MI210/gfx90a|MI210/gfx90a";
constexpr auto apu_and_card = "610M/gfx1036|RX 7900 XT/gfx1100";
constexpr auto cuda_mask = "CUDA_VISIBLE_DEVICES";
constexpr auto container_list = "NVIDIA_VISIBLE_DEVICES";

Container pod_with(std::size_t gpus) { return {.asks_for_gpus = true, .gpu_count = gpus, .scheduled = true}; }

FileEnvironment job_with(const std::string& variables) {
  return listing_with("HOME=/home/a|PATH=/bin|SLURM_JOB_ID=7|" + variables);
}

FileEnvironment job_script_with(std::string_view variables) {
  auto script = script_with(variables);
  script.is_batch_job = true;
  return script;
}

/// What each runtime sees, by the devices' positions.
std::vector<DeviceList> seen_under(const Environment& environment, const Inventory& machine) {
  std::vector<DeviceList> seen;
  for (const auto& list : apply_masks(machine.devices, environment)) seen.push_back(list.visible);
  return seen;
}

void check_stays_within(const DeviceList& granted, const Environment& before, const Settings& fix,
                        const Inventory& machine) {
  const auto old_lists = seen_under(before, machine);
  const auto new_lists = seen_under(before.with(fix), machine);
  for (std::size_t list = 0; list < new_lists.size(); ++list) {
    for (const auto device : new_lists[list]) CHECK((has(granted, device) || has(old_lists[list], device)));
  }
}

TEST_CASE("a container numbers its GPUs from 0") {
  for (const auto* cards : {four_cards, ""}) {
    check_fault(cards,
                container_with("NVIDIA_VISIBLE_DEVICES=1|CUDA_VISIBLE_DEVICES=1", {.runtime = "nvidia"}),
                cuda_mask, "CUDA_VISIBLE_DEVICES: \"0\"");
    check_fault(cards,
                container_with("CUDA_VISIBLE_DEVICES=3,2", {.asks_for_gpus = true, .gpu_ids = {"2", "3"}}),
                cuda_mask, "\"1,0\"");
    check_fault(cards, container_with("CUDA_VISIBLE_DEVICES=0,1,2", pod_with(2)), cuda_mask, "\"0,1\"");
    check_fault(cards, listing_with("NVIDIA_VISIBLE_DEVICES=GPU-1b12|CUDA_VISIBLE_DEVICES=2"), cuda_mask,
                "export CUDA_VISIBLE_DEVICES=0");
    check_sound(cards,
                container_with("NVIDIA_VISIBLE_DEVICES=1|CUDA_VISIBLE_DEVICES=0", {.runtime = "nvidia"}));
    check_sound(cards,
                container_with("NVIDIA_VISIBLE_DEVICES=$GPU|CUDA_VISIBLE_DEVICES=1", {.runtime = "nvidia"}));
    check_sound(cards,
                container_with("NVIDIA_VISIBLE_DEVICES=1|CUDA_VISIBLE_DEVICES=1", {.asks_for_gpus = true}));
    check_sound(cards, container_with("CUDA_VISIBLE_DEVICES=1",
                                      {.asks_for_gpus = true, .gpu_ids = {"1"}, .privileged = true}));
    check_sound(cards, listing_with("LOGNAME=a|NVIDIA_VISIBLE_DEVICES=1|CUDA_VISIBLE_DEVICES=1"));
  }
  check_fault(apu_and_card,
              container_with("HIP_VISIBLE_DEVICES=1", {.devices = {"/dev/kfd", "/dev/dri/renderD129"}}),
              "HIP_VISIBLE_DEVICES", "from 0");
  check_sound(apu_and_card, container_with("", {.devices = {"/dev/kfd", "/dev/dri/renderD129"}}));
}

TEST_CASE("a container's variables must fit what it is given") {
  check_fault(two_cards, container_with("NVIDIA_VISIBLE_DEVICES=2", {.runtime = "nvidia"}), container_list,
              "will not start");
  check_fault(two_cards, container_with("", {.asks_for_gpus = true, .gpu_count = 4}), "", "will not start");
  check_fault(two_cards, container_with("NVIDIA_VISIBLE_DEVICES=1", {.asks_for_gpus = true}), container_list,
              "device_ids");
  check_fault(two_cards, container_with("NVIDIA_VISIBLE_DEVICES=0-1", {.runtime = "nvidia"}), container_list,
              "not known to work");
  check_fault(two_cards, container_with("NVIDIA_VISIBLE_DEVICES=all", pod_with(1)), container_list,
              "other pods");
  check_fault("", container_with("NVIDIA_VISIBLE_DEVICES=none|CUDA_VISIBLE_DEVICES=0", {.runtime = "nvidia"}),
              container_list, "no GPU");
  check_fault(two_cards, container_with("NVIDIA_VISIBLE_DEVICES=void", {.runtime = "nvidia"}), container_list,
              "no GPU");
  check_sound(two_cards, container_with("NVIDIA_VISIBLE_DEVICES=void", {}));
  check_fault("", container_with("CUDA_VISIBLE_DEVICES=0", {.runtime = "runc"}), cuda_mask, "--gpus all");
  check_fault("", container_with("HSA_OVERRIDE_GFX_VERSION=10.3.0", {.devices = {"/dev/dri"}}),
              "HSA_OVERRIDE_GFX_VERSION", "not given /dev/kfd");
  check_fault("", container_with("HIP_VISIBLE_DEVICES=0", {.devices = {"/dev/kfd"}}), "HIP_VISIBLE_DEVICES",
              "not given /dev/dri");
  check_fault("", container_with("NVIDIA_DRIVER_CAPABILITIES=utility", {.runtime = "nvidia"}),
              "NVIDIA_DRIVER_CAPABILITIES", "compute,utility");
  check_fault(two_cards, running("ollama", script_with("NVIDIA_VISIBLE_DEVICES=1")), container_list,
              "export CUDA_VISIBLE_DEVICES=1");

  check_sound(two_cards, running("docker", script_with("NVIDIA_VISIBLE_DEVICES=1")));
  check_sound(two_cards,
              container_with("NVIDIA_VISIBLE_DEVICES=all", {}));  // The default runtime may be NVIDIA's.
  check_sound(two_cards,
              container_with("NVIDIA_DRIVER_CAPABILITIES=graphics,utility", {.runtime = "nvidia"}));
  check_sound("", container_with("HSA_OVERRIDE_GFX_VERSION=10.3.0", {.privileged = true}));
  check_sound("", container_with("HSA_OVERRIDE_GFX_VERSION=10.3.0", {.devices = {"/dev/dxg"}}));
}

TEST_CASE("a container without GPUs gets no finding about them") {
  auto database = checked_environment(container_with("POSTGRES_DB=a", {}));
  database.source.container->image = GENERATE(as<std::string>(), "postgres:16", "");  // Or built on the spot.
  for (const auto* cards : {apu_and_card, "T400|RTX 4090", "RX 6600/gfx1032"})
    CHECK(diagnose_saved(database, machine_with(cards), built_in()).findings.empty());
  check_fault(apu_and_card, container_with("", {.devices = {"/dev/kfd", "/dev/dri"}}), "HIP_VISIBLE_DEVICES",
              "integrated");
}

TEST_CASE("a job keeps to its GPUs") {
  check_fault(four_cards, job_with("SLURM_JOB_GPUS=2,3"), cuda_mask, "export CUDA_VISIBLE_DEVICES=2,3");
  check_fault(four_amd_cards, job_with("SLURM_STEP_GPUS=1"), "ROCR_VISIBLE_DEVICES",
              "export ROCR_VISIBLE_DEVICES=1");
  check_fault(four_cards, job_with("SLURM_JOB_GPUS=3|CUDA_VISIBLE_DEVICES="), cuda_mask,
              "export CUDA_VISIBLE_DEVICES=3");
  check_fault(four_cards, job_with("SLURM_JOB_GPUS=3|CUDA_VISIBLE_DEVICES=1,2"), cuda_mask, "was not given");
  check_fault(four_amd_cards,
              job_with("SLURM_JOB_GPUS=2,3|ROCR_VISIBLE_DEVICES=2,3|CUDA_VISIBLE_DEVICES=2,3"), cuda_mask,
              "unset CUDA_VISIBLE_DEVICES");
  check_sound(four_cards, job_with("SLURM_JOB_GPUS=2,3|CUDA_VISIBLE_DEVICES=3"));
  check_sound(four_cards, listing_with("SLURM_JOB_ID=7|SLURM_JOB_GPUS=2,3"));  // It may have been cut down.
}

TEST_CASE("a confined job counts its GPUs from 0") {
  check_sound(two_cards, job_with("SLURM_JOB_GPUS=2,3"));
  check_sound(four_cards, job_with("SLURM_JOB_GPUS=2,3|CUDA_VISIBLE_DEVICES=0,1"));
  check_fault(two_cards, job_with("SLURM_JOB_GPUS=2,3|CUDA_VISIBLE_DEVICES=2,3"), cuda_mask,
              "export CUDA_VISIBLE_DEVICES=0,1");
}

TEST_CASE("a job script leaves the mask to the scheduler") {
  auto two_gpus = job_script_with("CUDA_VISIBLE_DEVICES=2,3");
  two_gpus.job_request.gpus = 2;
  check_fault(four_cards, two_gpus, cuda_mask, "out of the script");
  check_sound(four_cards, job_script_with("CUDA_VISIBLE_DEVICES=0,1"));
  check_fault(four_cards, job_script_with("CUDA_VISIBLE_DEVICES"), cuda_mask, "Unsetting");
  check_sound(four_cards, job_script_with("CUDA_VISIBLE_DEVICES=$SLURM_LOCALID"));
  check_sound(four_cards, job_script_with("ROCR_VISIBLE_DEVICES"));
  auto one_each = job_script_with("CUDA_VISIBLE_DEVICES=1");
  one_each.assignments[0].syntax = Syntax::sh_prefix;
  check_sound(four_cards, one_each);
}

/// Each of some names that fixes turn into masks, with good and bad values, beside each other mask.
std::vector<std::string> mask_variants() {
  std::vector<std::string> variants;
  for (const auto* name : {cuda_mask, "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                           "OLLAMA_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICE"}) {
    for (const auto* value : {"", "all", "0-3", "0 1", "1", "9"}) {
      for (const auto* beside : {"", "ROCR_VISIBLE_DEVICES=2|", "CUDA_VISIBLE_DEVICES=2|"})
        variants.push_back(fmt::format("{}{}={}", beside, name, value));
    }
  }
  return variants;
}

TEST_CASE("no fix exposes a GPU that a scheduler withheld from a job") {
  const auto cards =
      GENERATE(as<std::string>(), four_cards, four_amd_cards, "610M/gfx1036|MI210/gfx90a|MI210/gfx90a");
  const auto grant = GENERATE(as<std::string>(), "SLURM_JOB_GPUS=2|", "");
  const auto machine = *machine_with(cards);
  std::size_t fixes = 0;
  for (const auto& variables : mask_variants()) {
    const auto job = checked_environment(job_with(grant + variables));
    // With no list, what ROCr's mask leaves is all that is known of the grant.
    auto granted = grant.empty() ? DeviceList() : DeviceList{2};
    if (grant.empty() && job.has("ROCR_VISIBLE_DEVICES") && cards != four_cards)
      granted = seen_under(Environment().with({{"ROCR_VISIBLE_DEVICES", job.get("ROCR_VISIBLE_DEVICES")}}),
                           machine)[0];
    for (const auto& finding : diagnose_saved(job, machine, built_in()).findings) {
      INFO(grant << variables << " on " << cards << ": " << describe(finding.fix.settings));
      check_stays_within(granted, job, finding.fix.settings, machine);
      fixes += finding.fix.settings.size();
    }
  }
  CHECK(fixes > 10);
}

TEST_CASE("no fix sets a mask in a job script, or the list of a pod") {
  for (const auto& variables : mask_variants()) {
    INFO(variables);
    auto script = job_script_with(variables);
    for (const bool conditional : {false, true}) {
      script.assignments.back().conditional = conditional;
      for (const auto& finding :
           diagnose_files({}, {&script, 1}, machine_with(four_cards), built_in()).findings) {
        for (const auto& setting : finding.fix.settings) CHECK(setting.name != cuda_mask);
      }
    }
  }
  for (const auto* variables : {"NVIDIA_VISIBLE_DEVICES=ALL", "NVIDIA_VISIBLE_DEVICE=all",
                                "NVIDIA_VISIBLE_DEVICES=all|CUDA_VISIBLE_DEVICES=all"}) {
    const auto pod = checked_environment(container_with(variables, pod_with(1)));
    const auto findings = diagnose_saved(pod, machine_with(four_cards), built_in()).findings;
    INFO(variables);
    CHECK_FALSE(findings.empty());
    for (const auto& finding : findings) CHECK_FALSE(pod.with(finding.fix.settings).has(container_list));
  }
}

}  // namespace
}  // namespace envtune::test
