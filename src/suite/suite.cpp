#include "suite/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "catalogue/catalogue.hpp"
#include "devices/masked_apis.hpp"
#include "devices/observe.hpp"
#include "environment/platform.hpp"
#include "environment/user_shell.hpp"
#include "errors.hpp"
#include "os/paths.hpp"
#include "suite/launch.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

SuiteApi parse_suite_api(std::string_view word) {
  if (const auto api = from_name<SuiteApi>(word)) return *api;
  throw UsageError(fmt::format("--api takes cuda or opencl, not '{}'.", printable(word)));
}

std::string suite_executable(SuiteApi api) {
  return os::helper_path(fmt::format("envtune-bench-{}", name_of(api))).string();
}

SuiteApi api_of(const SuiteDevice& device) {
  return device.platform.empty() ? SuiteApi::cuda : SuiteApi::opencl;
}

std::string runtime_of(const SuiteDevice& device) {
  constexpr auto platforms = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"NVIDIA", "opencl-nvidia"},
      {"AMD", "opencl-amd"},
      {"Intel", "opencl-intel"},
      {"Portable Computing Language", "opencl-pocl"},
      {"rusticl", "opencl-rusticl"},
      {"Oclgrind", "opencl-oclgrind"},
  });
  if (api_of(device) == SuiteApi::cuda) return "cuda";
  for (const auto& [platform, runtime] : platforms) {
    if (contains(device.platform, platform)) return std::string(runtime);
  }
  return "";
}

/// The result has either a device or a failure.
SuiteLaunch probe_suite(SuiteApi api, const Environment& environment) {
  const auto executable = suite_executable(api);
  if (!std::filesystem::exists(executable)) {
    return {.failure =
                api == SuiteApi::cuda ? "this envtune was built without nvcc" : executable + " is missing"};
  }
  // CUDA has to launch a kernel: a GPU too old for the toolkit creates a context without an error.
  const auto workload = api == SuiteApi::cuda ? Workload::launch : Workload::startup;
  auto launch = launch_suite({executable, std::string(name_of(workload))}, environment);
  if (!launch.device && !launch.failure) launch.failure = "it named no device";
  return launch;
}

SuiteChoice choice_of(const SuiteDevice& device, const SuiteRequest& request, std::string reason) {
  std::vector argv{suite_executable(api_of(device))};
  if (api_of(device) == SuiteApi::opencl)
    argv.insert(argv.end(), {"--platform", device.platform, "--type", device.is_gpu ? "gpu" : "cpu"});
  for (const auto workload : request.workloads) argv.emplace_back(name_of(workload));
  return {.argv = std::move(argv),
          .api = api_of(device),
          .runtime = runtime_of(device),
          .device = device,
          .reason = std::move(reason)};
}

/// The masks that leave `apis` without a device, and their fix.
std::optional<std::string> masks_to_undo(std::span<const Api> apis, const Environment& environment) {
  const auto masked = masked_apis_in(observe(environment), apis);
  if (masked.masks.empty()) return std::nullopt;
  Settings values;
  for (const auto& [name, value] : environment.variables) values.push_back({name, value});
  const auto cause = masked.cause(values);
  const auto catalogue = load_catalogue();
  if (std::ranges::any_of(catalogue.facts().scheduler_job_ids,
                          [&](const std::string& name) { return environment.has(name); }))
    return cause + ". This is a scheduler's job, so ask the scheduler for a GPU.";
  auto text = cause + ". Unless you meant that, paste this and run it again:";
  for (const auto& name : masked.masks) text += "\n  " + line_to_paste(Setting{name}, user_shell());
  return text;
}

SuiteChoice choose_in_api(SuiteApi api, const SuiteRequest& request, const Environment& environment) {
  const auto probe = probe_suite(api, environment);
  if (!probe.device) {
    const auto advice =
        masks_to_undo(std::array{api == SuiteApi::cuda ? Api::cuda : Api::opencl}, environment)
            .value_or("Leave out --api to use any device, or run: envtune doctor");
    throw BaselineError(
        fmt::format("bench --api {} has no device: {}. {}", name_of(api), *probe.failure, advice));
  }
  return choice_of(*probe.device, request,
                   fmt::format("You asked for --api {}{}.", name_of(api),
                               probe.device->is_gpu ? "" : ", which shows no GPU"));
}

}  // namespace

SuiteRequest parse_suite_arguments(std::span<const std::string> arguments) {
  constexpr std::string_view joined_api = "--api=";
  SuiteRequest request;
  std::vector<std::string> names;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--api") {
      if (++word == arguments.end()) throw UsageError("--api needs a value: cuda or opencl.");
      request.api = parse_suite_api(*word);
    } else if (word->starts_with(joined_api)) {
      request.api = parse_suite_api(word->substr(joined_api.size()));
    } else if (word->starts_with('-')) {
      throw UsageError(fmt::format(
          "bench has no option '{}'. It takes workloads and --api; envtune's own options go before the --.",
          printable(*word)));
    } else {
      names.push_back(*word);
    }
  }
  request.workloads = select_workloads(names);
  return request;
}

std::string api_title(const SuiteChoice& choice) {
  return choice.api == SuiteApi::cuda ? "CUDA"
                                      : fmt::format("OpenCL ({})", printable(choice.device.platform));
}

SuiteChoice choose_suite(const SuiteRequest& request, const Environment& environment) {
  if (request.api) return choose_in_api(*request.api, request, environment);

  const auto cuda = probe_suite(SuiteApi::cuda, environment);
  if (cuda.device) return choice_of(*cuda.device, request, "CUDA is the first choice, and it runs here.");

  const auto opencl = probe_suite(SuiteApi::opencl, environment);
  if (!opencl.device) {
    const auto* what_to_install = runs_on_windows
                                      ? "the GPU's driver from NVIDIA, AMD or Intel"
                                      : "the GPU's driver or, to use the CPU, PoCL (pocl-opencl-icd)";
    const auto advice =
        masks_to_undo(std::array{Api::cuda, Api::opencl}, environment)
            .value_or(
                fmt::format("Run envtune doctor to see whether a setting hides it; if none does, install {}.",
                            what_to_install));
    throw BaselineError(
        fmt::format("bench has no device. CUDA: {}. OpenCL: {}. {}", *cuda.failure, *opencl.failure, advice));
  }
  return choice_of(*opencl.device, request,
                   fmt::format("CUDA does not run here ({}){}.", *cuda.failure,
                               opencl.device->is_gpu ? "" : ", and OpenCL shows no GPU"));
}

}  // namespace envtune
