#include "cli/inspected_system.hpp"

#include <fmt/format.h>

#include <limits>

#include "cli/console.hpp"
#include "cli/env_files.hpp"
#include "devices/inventory_json.hpp"
#include "devices/masks/masks.hpp"
#include "devices/masks/variables.hpp"
#include "devices/observe.hpp"
#include "doctor/container_gpus.hpp"
#include "environment/credentials.hpp"
#include "environment/platform.hpp"
#include "environment/shell.hpp"
#include "errors.hpp"
#include "os/files.hpp"
#include "os/process_facts.hpp"
#include "os/system.hpp"
#include "text/quantity.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

os::ProcessId process_named_by(const Arguments& arguments) {
  if (const auto service = arguments.text("service")) return os::main_process_of(*service);
  if (const auto text = arguments.text("pid").value(); !parse_real(text)) {
    throw UsageError(
        fmt::format("--pid takes the number of a process, not its name, '{}'. {}", printable(text),
                    runs_on_windows ? "Task Manager shows it as PID, under Details, and so does tasklist."
                                    : "To find it: pgrep -a " + shell_word(text)));
  }
  const auto number = arguments.count("pid", 1).value();
  if (number > std::numeric_limits<os::ProcessId>::max()) arguments.reject("pid", "the number of a process");
  return static_cast<os::ProcessId>(number);
}

// A program of this machine need not have OS=Windows_NT.
FileEnvironment live_environment(const Environment& variables) {
  auto environment = recorded_environment(variables);
  if (runs_on_windows) {
    environment.windows = true;
    environment.syntax = os::shell_in_use();
  }
  return environment;
}

// AMD's GPUs have UUIDs only there. An inventory written by hand may tell of neither system.
bool is_linux_inventory(const Inventory& inventory) {
  const auto answered = [](const ProbeStatus& status) { return !status.library.empty(); };
  const auto has_amd_uuid = [](const Device& gpu) { return gpu.vendor == Vendor::amd && !gpu.uuid.empty(); };
  return !inventory.was_probed_on_windows() && (std::ranges::any_of(inventory.probes, answered) ||
                                                std::ranges::any_of(inventory.devices, has_amd_uuid));
}

// A .env file, or a few lines of NAME=VALUE, may be for either system.
bool is_linux_file(const FileEnvironment& file) {
  if (file.windows) return false;
  if (file.container || file.syntax == Syntax::systemd) return true;
  return file.is_record ? file.is_whole : has(std::array{Syntax::sh, Syntax::csh, Syntax::fish}, file.syntax);
}

// On Windows its rules apply, unless the inventory or the file is one of Linux.
bool is_of_windows(const FileEnvironment& chosen, const std::optional<Inventory>& saved, bool is_from_file) {
  if (!runs_on_windows || (is_from_file && chosen.windows)) return chosen.windows;
  return !(saved && is_linux_inventory(*saved)) && !is_linux_file(chosen);
}

void inspect_process(InspectedSystem& inspected, const Arguments& arguments) {
  const auto number = process_named_by(arguments);
  const auto process = os::running_process(number);
  auto& environment = inspected.environments.emplace_back(live_environment(process.environment));
  environment.is_whole = true;
  environment.programs = {process.program};
  environment.add_command({process.command});
  if (arguments.has("service")) environment.syntax = Syntax::systemd;
  inspected.process = fmt::format("process {} ({})", number, printable(process.program));
  // Under another user's PATH or LD_PRELOAD, a probe would run their code with the caller's rights.
  if (!process.is_like_this_one && !inspected.saved) inspected.saved = observe(os::current_environment());
}

Inventory container_machine(Inventory host, const FileEnvironment& container, const Catalogue& catalogue) {
  if (std::ranges::none_of(host.devices, &Device::is_gpu)) {
    note("No GPU is known here. To see what the container gets, add its host's: --inventory FILE");
    return host;
  }
  const auto environment = checked_as_set(container);
  if (lists_no_gpu(environment, catalogue)) {
    note(environment.show(catalogue.facts().containers.gpu_list) + " gives the container no NVIDIA GPU.");
    std::erase_if(host.devices, [](const Device& device) { return device.vendor == Vendor::nvidia; });
    return host;
  }
  const auto inside = within_container(host, environment, catalogue);
  note(inside ? "These are the devices that the container is given, by its own numbers."
              : "The container is given no GPU, or ones that the file does not tell. These are the host's.");
  return inside.value_or(host);
}

}  // namespace

Inventory InspectedEnvironment::inventory_under(const Environment& variables) const {
  return saved ? predict(*saved, variables) : observe(variables);
}

std::vector<Option> inspection_options(std::vector<Option> own) {
  own.insert(
      own.begin(),
      {{"inventory", "FILE",
        "Predict for the machine whose 'envtune devices --json', 'nvidia-smi -L' or 'rocminfo' is in FILE"},
       {"env-file", "FILE",
        "Take the variables from FILE: a script, unit, Compose file, log or list. May be repeated"},
       {"part", "NAME",
        "Take only this service, container or configuration of the file, or the command on this line"},
       {"pid", "PID", "Take the variables of this running process"},
       {"service", "UNIT", "Take the variables of this running systemd service"}});
  return own;
}

InspectedSystem read_inspected_system(const Arguments& arguments) {
  const auto is_given = [&](const char* option) { return arguments.has(option); };
  if (std::ranges::count_if(std::array{"env-file", "pid", "service"}, is_given) > 1)
    throw UsageError(
        "--env-file, --pid and --service each say where the variables come from. Give one of them.");
  if (is_given("part") && !is_given("env-file"))
    throw UsageError("--part chooses within a file. Name that with --env-file.");
  InspectedSystem inspected;
  inspected.files = read_env_files(arguments.all("env-file"));
  if (const auto path = arguments.text("inventory"))
    inspected.saved = parse_inventory(os::read_file(*path), *path);
  if (is_given("env-file")) {
    inspected.environments = parts_of(inspected.files, arguments.text("part"));
  } else if (is_given("pid") || is_given("service")) {
    inspect_process(inspected, arguments);
  } else {
    inspected.environments = {live_environment(os::current_environment())};
  }
  if (inspected.saved && inspected.saved->was_probed_on_windows()) {
    for (auto& environment : inspected.environments) environment.windows = true;
  }
  return inspected;
}

InspectedEnvironment read_inspected_environment(const Arguments& arguments) {
  auto system = read_inspected_system(arguments);
  require_readable(system.files);
  const auto chosen = one_environment_of(std::move(system.environments));
  const bool windows = is_of_windows(chosen, system.saved, arguments.has("env-file"));
  const auto blank = windows ? Environment::ignoring_case() : Environment();
  InspectedEnvironment inspected{blank.with(settings_set_by(chosen)), std::move(system.saved)};
  // A mask is shown whole, and a missing line break can have put a secret into it.
  for (const auto name : mask::gpu_lists)
    inspected.environment.apply(
        without_credentials(Setting{std::string(name), inspected.environment.get(name)}));
  if (chosen.container) {
    const auto host = inspected.saved ? *inspected.saved : observe(os::current_environment());
    inspected.saved = container_machine(host, chosen, catalogue_of(arguments));
  }
  if (runs_on_windows && !windows) {
    inspected.environment.apply({mask::system});
    // The drivers here would answer by Windows' rules, so Linux's are predicted for the same devices.
    if (!inspected.saved) inspected.saved = observe(os::current_environment());
  }
  return inspected;
}

}  // namespace envtune::cli
