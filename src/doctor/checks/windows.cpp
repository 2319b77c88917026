#include <fmt/format.h>

#include <algorithm>

#include "doctor/check.hpp"
#include "doctor/named_software.hpp"
#include "doctor/windows_machine.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

void check_ascii_paths(const AsciiPaths& paths, const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  auto names = paths.variables;
  std::erase_if(names, [&](const auto& name) { return is_ascii(environment.get(name).value_or("")); });
  if (names.empty()) return;
  Fix fix{excerpt(paths.advice), texts_of(paths.commands, excerpt)};
  const bool takes_commands =
      has(std::array{Syntax::cmd, Syntax::setx, Syntax::powershell}, environment.source.syntax);
  if (!takes_commands && !fix.commands.empty())
    fix.advice = trim(fmt::format("First run {} in a Command Prompt. {}",
                                  join_words(std::exchange(fix.commands, {})), fix.advice));
  for (const auto& name : paths.set) fix.settings.push_back({name, paths.to});
  // On this machine the test compile shows whether they do harm.
  diagnosis.add({Check::non_ascii_path, input.host == nullptr ? Severity::warning : Severity::note, names,
                 fmt::format("{} has letters outside ASCII. {}", environment.show(names.front()),
                             excerpt(paths.reason)),
                 std::move(fix)});
}

void check_temporary_variables(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  if (!environment.is_known_unset("TEMP") || !environment.is_known_unset("TMP") ||
      !has_windows_toolkit(input))
    return;
  const auto profile = environment.non_empty("USERPROFILE");
  const bool use_profile = profile && is_ascii(*profile) && !environment.holds_list("USERPROFILE");
  const auto folder = use_profile ? *profile + R"(\AppData\Local\Temp)" : R"(C:\Windows\Temp)";
  diagnosis.add(Finding::warning(
      Check::temporary_folder, {"TEMP", "TMP"},
      "Neither TEMP nor TMP is set. nvcc keeps its working files there, and can fail without a message.",
      {.settings = {{"TEMP", folder}, {"TMP", folder}}}));
}

}  // namespace

void check_toolkit_on_path(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  const auto& name = input.nvcc().windows_toolkit_folder;
  const auto home = environment.non_empty(name);
  // An earlier check has said more if it found another version on Path, or a wrong folder.
  const bool reported = std::ranges::any_of(diagnosis.findings, [](const auto& finding) {
    return finding.check == Check::toolkit_mismatch || finding.check == Check::toolkit_folder;
  });
  if (!home || environment.is_computed(name) || reported || !knows_whole_path(environment)) return;
  const auto on_path = texts_of(environment.items("PATH"), normalised_folder);
  auto missing = path_folders_of(*home, input);
  std::erase_if(missing, [&](const auto& folder) {
    const auto unexpanded = '%' + name + '%' + folder.substr(folder.rfind("\\bin"));
    return has(on_path, normalised_folder(folder)) || has(on_path, normalised_folder(unexpanded));
  });
  if (missing.empty()) return;
  const bool lacks_nvcc = missing.front().ends_with("bin");
  diagnosis.add(Finding::warning(
      Check::toolkit_mismatch, {name, "PATH"},
      fmt::format("{}, but its {} folder is not on Path, so this toolkit's {} not found.",
                  environment.show(name), lacks_nvcc ? "bin" : input.nvcc().windows_dll_folder,
                  lacks_nvcc ? "nvcc is" : "DLLs are"),
      environment.put_first_on_path(join(missing, ";"))));
}

void check_windows_temporary_folders(const CheckedEnvironment& environment, Diagnosis& diagnosis) {
  std::vector<std::string> names;
  std::string cause;
  for (const auto* name : {"TMP", "TEMP"}) {
    const auto folder = environment.non_empty(name);
    const auto why = folder && !environment.holds_list(name) ? os::why_unwritable(*folder) : std::nullopt;
    if (!why) continue;
    names.insert(names.begin(), name);
    cause = os::is_present(*folder) ? fmt::format("cannot be written ({})", *why) : "does not exist";
  }
  if (names.empty()) return;
  Fix fix{.advice = "Set TEMP and TMP to a folder of your own."};
  if (const auto sound = sound_temporary_folder(environment))
    fix = {.settings = {{"TEMP", *sound}, {"TMP", *sound}}};
  diagnosis.add(Finding::error(
      Check::temporary_folder, names,
      fmt::format(
          "The temporary folder {} {}. Compilers keep their working files there, and fail without it.",
          environment.show(names.front()), cause),
      fix));
}

/// The folders that nvcc and the toolkit's DLLs need on Windows, as far as the variables show them.
void check_windows(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  if (!environment.windows) return;
  if (input.host == nullptr || has_windows_toolkit(input)) {
    for (const auto& paths : input.catalogue.facts().windows_ascii_paths)
      check_ascii_paths(paths, input, diagnosis);
  }
  check_temporary_variables(input, diagnosis);
  // On this machine check_toolchain() first looks at what the folders hold.
  if (input.host == nullptr) check_toolkit_on_path(input, diagnosis);
}

}  // namespace envtune
