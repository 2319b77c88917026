#include "doctor/windows_machine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "os/files.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

std::optional<StoredVariable> as_stored_variable(const os::RegistryValue& value, os::Hive hive) {
  if (value.text.empty()) return std::nullopt;
  return StoredVariable{upper(value.name), value.text, value.type == os::RegistryValue::Type::expanding_text,
                        hive};
}

const os::RegistryKey& variables_key(const WindowsMachine& machine, os::Hive hive) {
  return hive == os::Hive::user ? machine.user_variables : machine.machine_variables;
}

/// The NAME of each %NAME%, as a part of `text`.
std::vector<std::string_view> references_in(std::string_view text) {
  static const Pattern reference(R"(%([A-Za-z_][\w()]*)%)");
  std::vector<std::string_view> names;
  for (const auto& match : reference.matches(text)) names.push_back(match.front());
  return names;
}

}  // namespace

std::vector<StoredVariable> WindowsMachine::stored() const {
  std::vector<StoredVariable> variables;
  for (const auto hive : {os::Hive::machine, os::Hive::user}) {
    for (const auto& value : variables_key(*this, hive).values) {
      if (auto variable = as_stored_variable(value, hive)) variables.push_back(std::move(*variable));
    }
  }
  return variables;
}

std::optional<StoredVariable> WindowsMachine::stored(std::string_view name, os::Hive hive) const {
  const auto& values = variables_key(*this, hive).values;
  const auto found =
      std::ranges::find(values, upper(name), [](const auto& value) { return upper(value.name); });
  return found == values.end() ? std::nullopt : as_stored_variable(*found, hive);
}

std::optional<StoredVariable> WindowsMachine::in_force(std::string_view name) const {
  const auto own = stored(name, os::Hive::user);
  return own ? own : stored(name, os::Hive::machine);
}

std::string WindowsMachine::filled_in(std::string_view text, const Environment& environment) const {
  std::string filled;
  std::size_t copied = 0;
  for (const auto name : references_in(text)) {
    // Every Windows stores USERNAME=SYSTEM for the machine, and replaces it at sign-in.
    const auto variable = upper(name) == "USERNAME" ? std::nullopt : in_force(name);
    const auto value = variable && !has(variable->text, '%') ? variable->text : environment.get(upper(name));
    if (!value) continue;
    const auto start = static_cast<std::size_t>(name.data() - text.data()) - 1;
    filled.append(text.substr(copied, start - copied)).append(*value);
    copied = start + name.size() + 2;
  }
  return filled.append(text.substr(copied));
}

bool WindowsMachine::changed_since_taken(os::Hive hive) const {
  return variables_taken && variables_key(*this, hive).changed > *variables_taken;
}

bool WindowsMachine::has_nvidia_card() const {
  return std::ranges::any_of(
      display_devices, [](const auto& device) { return upper(device.id).starts_with("PCI\\VEN_10DE"); });
}

WindowsMachine read_windows_machine(std::optional<os::ProcessId> process) {
  WindowsMachine machine;
  machine.machine_variables = os::read_registry_key(
      os::Hive::machine, R"(SYSTEM\CurrentControlSet\Control\Session Manager\Environment)");
  machine.user_variables = os::read_registry_key(os::Hive::user, "Environment");
  machine.machine_opencl_vendors = os::read_registry_key(os::Hive::machine, opencl_vendors_key);
  machine.user_opencl_vendors = os::read_registry_key(os::Hive::user, opencl_vendors_key);
  machine.display_devices = os::display_devices();
  machine.variables_taken = os::stored_variables_taken(process);
  machine.checks_other_process = process.has_value();
  return machine;
}

std::string_view stored_for(os::Hive hive) { return hive == os::Hive::user ? "your account" : "the machine"; }

std::string how_to_edit(os::Hive hive) {
  return hive == os::Hive::user
             ? "Open \"Edit environment variables for your account\" from the Start menu"
             : "Open \"Edit the system environment variables\" from the Start menu, as an administrator";
}

std::optional<std::string> why_unexpanded(const StoredVariable& variable, std::string_view part,
                                          const CheckInput& input) {
  for (const auto name : references_in(part)) {
    const auto written = fmt::format("%{}%", name);
    const bool is_set = input.environment.has(upper(name)) || input.windows->in_force(name);
    // The name of a log file, such as nccl_%h_%p, refers to no variable.
    if (!contains(variable.text, written) || (!is_set && !contains(part, written + '\\'))) continue;
    if (!is_set) return fmt::format("{} is not set", excerpt(name));
    if (!variable.expands)
      return fmt::format("it is stored as plain text (REG_SZ), in which Windows does not fill in {}",
                         excerpt(written));
    if (variable.hive == os::Hive::machine && !input.windows->stored(name, os::Hive::machine))
      return fmt::format("the machine's variables cannot use {}, which is your account's", excerpt(name));
    return fmt::format("{} was not yet set when Windows filled it in", excerpt(name));
  }
  return std::nullopt;
}

std::vector<std::string> folders_in_list(std::string_view list) {
  auto folders = texts_of(split(list, ';'), trim);
  std::erase(folders, "");
  return folders;
}

bool is_gpu_software_folder(std::string_view folder) {
  return std::ranges::any_of(std::array{"cuda", "cudnn", "tensorrt", "rocm", "hip_path", "\\msvc\\"},
                             [&](const char* word) { return contains_ignoring_case(folder, word); });
}

std::optional<std::filesystem::path> system32_of(const CheckedEnvironment& environment) {
  const auto root = environment.non_empty("SYSTEMROOT");
  return root ? std::optional(std::filesystem::path(*root) / "System32") : std::nullopt;
}

std::optional<std::string> sound_temporary_folder(const CheckedEnvironment& environment) {
  for (const auto* name : {"LOCALAPPDATA", "SYSTEMROOT"}) {
    const auto parent = environment.non_empty(name);
    if (!parent || !is_ascii(*parent)) continue;
    const auto folder = std::filesystem::path(*parent) / "Temp";
    if (!os::why_unwritable(folder)) return folder.string();
  }
  return std::nullopt;
}

}  // namespace envtune
