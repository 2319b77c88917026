#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "doctor/msvc.hpp"
#include "doctor/named_software.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

constexpr std::string_view install_msvc =
    "Install Visual Studio's \"Desktop development with C++\", and start your program from its x64 Native "
    "Tools Command Prompt";

bool holds_msvc(const std::string& path) {
  const auto folder = normalised_folder(path);
  return contains(folder, "\\vc\\bin") || (contains(folder, "\\msvc\\") && contains(folder, "\\bin")) ||
         contains(folder, "\\bin\\hostx");
}

/// In bin\Hostx64\x86, the first is what the compiler runs on and the second what it builds for.
std::optional<std::string> folder_for_x64(std::string path) {
  std::erase(path, '"');
  auto folded = lower(path);
  std::ranges::replace(folded, '/', '\\');
  const auto host = folded.rfind("\\bin\\hostx");
  const auto target = host == std::string::npos ? host : folded.find("\\x86", host);
  if (target == std::string::npos) return std::nullopt;
  return path.replace(target + 1, 3, "x64");
}

Msvc by_folder_name(const std::string& variable, const std::string& path) {
  constexpr std::string_view toolsets = "\\msvc\\";
  Msvc msvc{variable, path};
  const auto folder = normalised_folder(path);
  if (contains(folder, toolsets))
    msvc.toolset = leading_version(std::string_view(folder).substr(folder.rfind(toolsets) + toolsets.size()));
  if (folder_for_x64(path)) msvc.target = "x86";
  return msvc;
}

std::optional<Msvc> named_msvc(const CheckInput& input) {
  const auto& chosen = input.nvcc().host_compiler;
  if (const auto path = input.environment.non_empty(chosen)) return by_folder_name(chosen, *path);
  const auto folders = input.environment.items("PATH");
  const auto first = std::ranges::find_if(folders, holds_msvc);
  return first == folders.end() ? std::nullopt : std::optional(by_folder_name("PATH", *first));
}

Finding without_msvc(Fix fix) {
  return Finding::warning(
      Check::host_compiler, {"PATH"},
      "No folder of Visual Studio's C++ compiler is on Path. nvcc needs its cl.exe, so programs that "
      "compile kernels with nvcc fail; ready-built ones are not affected.",
      std::move(fix));
}

Fix install_msvc_elsewhere(const CheckedEnvironment& environment) {
  if (environment.source.syntax != Syntax::cmd) return {.advice = fmt::format("{}.", install_msvc)};
  return {
      .advice = fmt::format("{}, or after a line like:", install_msvc),
      .commands = {
          R"(call "C:\Program Files\Microsoft Visual Studio\2022\Community\VC\Auxiliary\Build\vcvars64.bat")"}};
}

std::optional<Finding> wrong_target(const Msvc& msvc, const CheckedEnvironment& environment) {
  if (msvc.target.empty() || msvc.target == "x64") return std::nullopt;
  Fix fix{.advice = "Start from Visual Studio's x64 Native Tools Command Prompt."};
  if (const auto path = folder_for_x64(msvc.path)) {
    fix = msvc.variable == "PATH" ? environment.put_first_on_path(*path)
                                  : Fix{.settings = {{msvc.variable, *path}}};
    if (fix.advice.empty()) fix.advice = "Start from Visual Studio's x64 Native Tools Command Prompt, or:";
  }
  return Finding::warning(
      Check::host_compiler, {msvc.variable},
      fmt::format("The compiler in {} builds {}, and nvcc needs the one for x64. Programs that compile "
                  "kernels with nvcc fail.",
                  excerpt(msvc.path),
                  msvc.target == "x86" ? "32-bit programs (x86)" : "programs for " + msvc.target),
      fix);
}

bool is_too_new(const std::string& toolset, const MsvcRange& range) {
  return !range.too_new.empty() && !is_older(toolset, range.too_new);
}

bool is_accepted(const std::string& toolset, const MsvcRange& range) {
  return !is_too_new(toolset, range) && !is_older(toolset, range.oldest);
}

std::optional<Finding> refused_toolset(const Msvc& msvc, const MsvcRange& range, const NamedToolkit& toolkit,
                                       const CheckInput& input) {
  if (!is_version(msvc.toolset) || is_accepted(msvc.toolset, range) || allows_any_compiler(input))
    return std::nullopt;
  const bool too_new = is_too_new(msvc.toolset, range);
  const auto& ranges = input.nvcc().msvc_ranges;
  const auto accepting = std::ranges::find_if(ranges, [&](const MsvcRange& each) {
    return is_older(toolkit.version, each.since) && !is_too_new(msvc.toolset, each);
  });
  auto advice =
      fmt::format("Add a toolset {} with the Visual Studio Installer, and put that one first on Path.",
                  too_new ? "before " + range.too_new : "from " + range.oldest + " on");
  if (too_new && accepting != ranges.end())
    advice += fmt::format(" Or install CUDA {} or later.", accepting->since);
  auto variables = toolkit.variables;
  std::erase(variables, msvc.variable);
  variables.insert(variables.begin(), msvc.variable);
  return Finding::warning(
      Check::host_compiler, variables,
      fmt::format(
          "Visual Studio's compiler is MSVC {}, which is too {} for CUDA {}. nvcc stops with \"unsupported "
          "Microsoft Visual Studio version\".",
          excerpt(msvc.toolset), too_new ? "new" : "old", toolkit.version),
      {.advice = advice});
}

std::optional<InstalledToolset> newest_accepted(const MsvcFacts& facts) {
  std::optional<InstalledToolset> newest;
  for (const auto& toolset : facts.installed) {
    if (is_accepted(toolset.version, facts.accepted) &&
        (!newest || is_older(newest->version, toolset.version)))
      newest = toolset;
  }
  return newest;
}

Fix set_up_window_for(const InstalledToolset& toolset, const CheckedEnvironment& environment) {
  const auto vcvars = show_path(toolset.vcvars);
  const auto option = toolset.is_one_of_several ? "-vcvars_ver=" + toolset.version : "";
  // vcvars64.bat builds on what an earlier one has set.
  Fix fix{.advice = fmt::format("MSVC {} is installed, and suits this CUDA. Set {} window up for it:",
                                toolset.version, environment.has("VSCMD_VER") ? "a new" : "this")};
  if (environment.source.syntax == Syntax::cmd) {
    fix.commands = {std::string(trim(fmt::format("call \"{}\" {}", vcvars, option)))};
  } else if (environment.source.syntax == Syntax::powershell) {
    // A batch file cannot change the PowerShell that starts it, so it starts another.
    fix.commands = {fmt::format("cmd /c call '{}' {}'&&' powershell",
                                boost::replace_all_copy(vcvars, "'", "''"),
                                option.empty() ? "" : '\'' + option + "' ")};
  } else {
    fix = environment.put_first_on_path(toolset.folder.string());
    fix.advice =
        fmt::format("Start this shell from a Command Prompt that has run {}. For nvcc alone:", vcvars);
  }
  return fix;
}

/// Leaves the choice to Path. nvcc refuses a -ccbin that differs from the cl.exe there.
Setting without_compiler_choice(const std::string& variable, const CheckInput& input) {
  if (variable == input.nvcc().host_compiler) return {variable};
  const auto flags = input.environment.get(variable).value_or("");
  auto rest = flags;
  for (const auto& flag : Pattern(R"( *(?:-ccbin|--compiler-bindir)[= ]+(?:"[^"]*"?|\S+))").matches(flags))
    boost::replace_first(rest, flag.front(), "");
  return {variable, trim(rest).empty() ? std::nullopt : std::optional<std::string>(trim(rest))};
}

std::optional<Finding> fault_of_chosen_msvc(const MsvcFacts& facts, const CheckInput& input,
                                            const Toolkit& toolkit) {
  const auto& msvc = facts.chosen;
  const Fix install{.advice = fmt::format("{}.", install_msvc)};
  // Many people install the toolkit and never compile, so this alone is no error.
  if (!facts.is_found && msvc.variable == "PATH") return without_msvc(install);
  if (!facts.is_found) {
    return Finding::error(Check::host_compiler, {msvc.variable},
                          fmt::format("nvcc needs Visual Studio's cl.exe, and there is none at {}, which {} "
                                      "names.",
                                      excerpt(msvc.path), msvc.variable),
                          install);
  }
  auto finding = wrong_target(msvc, input.environment);
  if (!finding && toolkit.version)
    finding = refused_toolset(msvc, facts.accepted, {number_of(*toolkit.version)}, input);
  if (finding) finding->severity = Severity::error;
  return finding;
}

}  // namespace

std::optional<Finding> msvc_fault(const MsvcFacts& facts, const CheckInput& input, const Toolkit& toolkit) {
  auto finding = fault_of_chosen_msvc(facts, input, toolkit);
  if (!finding) return std::nullopt;
  if (const auto toolset = newest_accepted(facts)) {
    finding->fix = set_up_window_for(*toolset, input.environment);
  } else if (!facts.is_found && !facts.installed.empty()) {
    const auto& other = facts.installed.back().version;
    const bool too_new = is_too_new(other, facts.accepted);
    finding->fix.advice = fmt::format(
        "The installed MSVC {} is too {} for this CUDA. Add a toolset {} with the Visual Studio Installer, "
        "and run envtune doctor again.",
        other, too_new ? "new" : "old",
        too_new ? "before " + facts.accepted.too_new : "from " + facts.accepted.oldest + " on");
  }
  if (facts.chosen.variable != "PATH")
    finding->fix.settings = {without_compiler_choice(facts.chosen.variable, input)};
  return finding;
}

/// For another machine: whether nvcc finds a compiler that it accepts, as far as its folder's name shows.
void check_windows_compiler(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  if (input.host != nullptr || !environment.windows || !has_windows_toolkit(input)) return;
  const auto msvc = named_msvc(input);
  if (!msvc) {
    if (knows_whole_path(environment)) diagnosis.add(without_msvc(install_msvc_elsewhere(environment)));
    return;
  }
  if (auto finding = wrong_target(*msvc, environment)) diagnosis.add(std::move(*finding));
  const auto toolkit = named_toolkit(input);
  if (!toolkit) return;
  if (auto finding = refused_toolset(*msvc, msvc_range_of(toolkit->version, input.nvcc()), *toolkit, input))
    diagnosis.add(std::move(*finding));
}

}  // namespace envtune
