#include "doctor/doctor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "devices/masks/masks.hpp"
#include "devices/observe.hpp"
#include "doctor/check.hpp"
#include "doctor/container_gpus.hpp"
#include "doctor/job_gpus.hpp"
#include "doctor/locate.hpp"
#include "doctor/usable_gpus.hpp"
#include "doctor/windows_machine.hpp"
#include "environment/platform.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

std::string variables_summary(const CheckedEnvironment& environment, const Catalogue& catalogue) {
  const auto& variables = environment.variables;
  const auto known = std::ranges::count_if(
      variables, [&](const auto& variable) { return catalogue.find_any(variable.first) != nullptr; });
  return fmt::format("{} set{}, {} of them in the catalogue", variables.size(),
                     environment.windows ? " (Windows)" : "", known);
}

std::string devices_summary(const CheckInput& input) {
  const auto* inventory = input.inventory;
  if (inventory == nullptr && input.machine != nullptr) return "none that the container is known to get";
  if (inventory == nullptr) return "unknown; add --inventory to check masks against the machine's own GPUs";
  std::vector<std::string> parts;
  const bool is_unknown = has_unknown_mask(input.environment);
  for (const auto& device : inventory->devices)
    parts.push_back(excerpt(device.name) + (device.is_visible() || is_unknown ? "" : " (hidden)"));
  std::vector<std::string> counted;
  for (auto at = parts.begin(); at != parts.end(); ++at) {
    const auto copies = std::ranges::count(parts, *at);
    if (std::ranges::find(parts, *at) == at)
      counted.push_back(copies > 1 ? fmt::format("{} × {}", copies, *at) : *at);
  }
  return counted.empty() ? "none" : join(counted, ", ");
}

/// These name a file, a line or what is stored, or quote a compiler, which helps even when the variable has
/// been reported.
bool is_never_redundant(Check check) {
  return has(std::array{Check::compile, Check::icd_library, Check::unregistered_driver, Check::syntax,
                        Check::env_file, Check::old_window, Check::stored_variable, Check::path_list},
             check);
}

/// A later check's finding about the same variables is kept only if it is more severe.
Findings without_redundant(Findings all) {
  Findings kept;
  std::map<std::vector<std::string>, std::pair<Check, Severity>> first_about;
  for (auto& finding : all) {
    const auto [check, severity] =
        first_about.try_emplace(finding.variables, finding.check, finding.severity).first->second;
    const bool redundant = !finding.variables.empty() && check != finding.check &&
                           severity <= finding.severity && !is_never_redundant(finding.check);
    if (!redundant) kept.push_back(std::move(finding));
  }
  return kept;
}

Diagnosis::Part part_of(const CheckInput& input) {
  Diagnosis::Part part{.is_mask_known = !has_unknown_mask(input.environment)};
  for (const auto& [name, value] : input.environment.variables) {
    if (input.catalogue.find_any(name) != nullptr) part.catalogued.push_back({name, value});
  }
  if (input.inventory != nullptr) part.inventory = *input.inventory;
  return part;
}

Diagnosis run_checks(const CheckInput& input) {
  Diagnosis diagnosis{.parts = {part_of(input)}, .syntax = input.environment.source.syntax};
  diagnosis.checked.push_back({"Variables", variables_summary(input.environment, input.catalogue)});
  diagnosis.checked.push_back({"Devices", devices_summary(input)});
#define ENVTUNE_RUN_CHECK(function, ...) function(input, diagnosis);
  ENVTUNE_CHECKS(ENVTUNE_RUN_CHECK)
  diagnosis.findings = without_redundant(std::move(diagnosis.findings));
  for (auto& finding : diagnosis.findings) {
    keep_to_granted_gpus(finding, input);
    say_where_stored(finding, input);
    locate(finding, input.environment);
  }
  std::ranges::stable_sort(diagnosis.findings, {}, &Finding::severity);
  return diagnosis;
}

}  // namespace

Diagnosis diagnose_here(const CheckedEnvironment& environment, const Catalogue& catalogue,
                        std::optional<os::ProcessId> process) {
  if (environment.windows != runs_on_windows) return diagnose_saved(environment, std::nullopt, catalogue);
  const auto inventory = observe(environment);
  const os::Host host;
  const auto windows = runs_on_windows ? std::optional(read_windows_machine(process)) : std::nullopt;
  return run_checks({.environment = environment,
                     .catalogue = catalogue,
                     .inventory = &inventory,
                     .host = &host,
                     .windows = windows ? &*windows : nullptr});
}

Diagnosis diagnose_saved(const CheckedEnvironment& environment, const std::optional<Inventory>& machine,
                         const Catalogue& catalogue, std::span<const EnvFile> files) {
  auto inventory = machine ? within_container(*machine, environment, catalogue) : std::nullopt;
  if (inventory) inventory = predict(std::move(*inventory), environment);
  auto diagnosis = run_checks({.environment = environment,
                               .catalogue = catalogue,
                               .inventory = inventory ? &*inventory : nullptr,
                               .files = files,
                               .machine = machine ? &*machine : nullptr});
  diagnosis.checked.push_back(
      {"Left out", "drivers, files and compilers, which need envtune doctor on that machine"});
  return diagnosis;
}

Findings check_settings(const Settings& settings, const Environment& baseline, const Catalogue& catalogue) {
  Findings findings;
  for (const auto& setting : settings) {
    if (!setting.value) continue;
    const CheckedEnvironment alone{Environment().with({setting})};
    const CheckedEnvironment among_others{baseline.with(settings).with({setting})};
    Diagnosis found;
    check_names({alone, catalogue}, found);
    check_masks({alone, catalogue}, found);
    check_values({among_others, catalogue}, found);
    for (auto& finding : found.findings) {
      const bool is_new = std::ranges::find(findings, finding.message, &Finding::message) == findings.end();
      if (is_new && finding.severity != Severity::note && has(finding.variables, setting.name))
        findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace envtune
