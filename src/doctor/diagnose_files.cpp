#include "doctor/diagnose_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "doctor/check.hpp"
#include "doctor/job_gpus.hpp"
#include "doctor/locate.hpp"
#include "doctor/misread_lines.hpp"
#include "environment/credentials.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

/// A finding, or a line of the summary, names only so many lines and services.
constexpr std::size_t most_named = 8;

/// A script may well keep a step on the processor.
bool asks_for_no_gpu(const Assignment& assignment) {
  return assignment.value == "" || assignment.value == "-1";
}

/// Whether a line under a condition is reached depends on the machine, so it is blamed only for what would be
/// wrong on any.
Findings conditional_findings(const FileEnvironment& environment, const Catalogue& catalogue) {
  Findings findings;
  for (auto assignment : environment.assignments) {
    if (!std::exchange(assignment.conditional, false) || assignment.computed || !assignment.value) continue;
    const auto alone = checked_environment(FileEnvironment{
        .assignments = {assignment}, .syntax = environment.syntax, .windows = environment.windows});
    Diagnosis found;
    if (!asks_for_no_gpu(assignment)) check_masks({alone, catalogue}, found);
    if (found.findings.empty()) check_values({alone, catalogue}, found);
    for (auto& finding : found.findings) {
      if (finding.check != Check::mask && finding.check != Check::value) continue;
      locate(finding, alone);
      findings.push_back(std::move(finding));
    }
  }
  return findings;
}

/// A plain list or .env file names no system. It is Windows' if the folders that it gives GPU programs are.
FileEnvironment with_system_of_folders(FileEnvironment environment, const Catalogue& catalogue) {
  const bool is_plain_list =
      environment.is_record && environment.syntax == Syntax::sh && !environment.is_whole;
  if (environment.container || (!is_plain_list && environment.syntax != Syntax::dotenv)) return environment;
  bool has_drive = false;
  for (const auto& assignment : environment.assignments) {
    const auto name = upper(assignment.name);
    const auto value = assignment.value.value_or("");
    if (value.starts_with('/')) return environment;
    has_drive |= starts_with_drive(value) && (name == "PATH" || catalogue.find_any(name) != nullptr);
  }
  environment.windows |= has_drive;
  if (has_drive && is_plain_list) environment.syntax = Syntax::cmd;
  return environment;
}

Diagnosis diagnose_one(std::span<const EnvFile> files, const FileEnvironment& environment,
                       const std::optional<Inventory>& machine, const Catalogue& catalogue) {
  const auto meant = checked_environment(environment);
  auto diagnosis = diagnose_saved(meant, machine, catalogue, files);
  auto findings = conditional_findings(environment, catalogue);
  if (std::ranges::any_of(environment.assignments,
                          [](const auto& it) { return it.misreading.has_value(); })) {
    const auto as_set = diagnose_saved(checked_as_set(environment), machine, catalogue);
    for (auto& finding : misread_lines(meant, diagnosis.findings, as_set.findings, catalogue))
      findings.push_back(std::move(finding));
    diagnosis.checked = as_set.checked;
    diagnosis.parts = as_set.parts;
  }
  for (auto& finding : findings) {
    if (keep_to_granted_gpus(finding, {meant, catalogue})) locate(finding, meant);
  }
  diagnosis.findings.insert(diagnosis.findings.begin(), findings.begin(), findings.end());
  return diagnosis;
}

/// Among several commands, one that is given no GPU by a mask of its own is meant to have none.
bool is_step_on_processor(const Finding& finding, const FileEnvironment& environment) {
  return finding.check == Check::mask && std::ranges::any_of(environment.assignments, [&](const auto& it) {
           return it.syntax == Syntax::sh_prefix && has(finding.variables, it.name) && asks_for_no_gpu(it);
         });
}

std::string label_of(const FileEnvironment& environment) {
  return environment.name.empty() ? fmt::format("line {}", environment.line) : excerpt(environment.name);
}

bool is_command_of_script(const FileEnvironment& environment) {
  return environment.name.empty() && !environment.container;
}

/// One finding for all the environments that have it.
class MergedFindings {
 public:
  explicit MergedFindings(std::span<const FileEnvironment> environments)
      : is_of_several_(environments.size() > 1),
        commands_(static_cast<std::size_t>(std::ranges::count_if(environments, is_command_of_script))) {}

  void add(const Finding& finding, const FileEnvironment& environment) {
    const auto [place, is_new] = places_.try_emplace({finding.check, finding.message}, merged_.size());
    if (is_new) merged_.push_back({finding});
    auto& merged = merged_[place->second];
    auto lines = finding.lines;
    if (lines.empty() && !finding.variables.empty()) {
      ++(is_command_of_script(environment) ? merged.commands_without : merged.others_without);
      if (environment.line != 0) lines = {{environment.file, environment.line}};
    }
    for (const auto& line : lines) add_while_few(merged.finding.lines, line);
    const bool is_of_file = finding.variables.empty() || finding.check == Check::env_file;
    if (is_of_several_ && !environment.name.empty() && !is_of_file)
      add_while_few(merged.finding.parts, excerpt(environment.name));
  }

  Findings take() && {
    Findings findings;
    for (auto& [finding, commands_without, others_without] : merged_) {
      // A variable that one command of a script is given is not missing from its other commands.
      if (commands_without > 0 && commands_without < commands_ && others_without == 0) continue;
      std::ranges::sort(finding.lines);
      findings.push_back(std::move(finding));
    }
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    return findings;
  }

 private:
  struct Merged {
    Finding finding;
    std::size_t commands_without = 0;  ///< Those that have it because they lack a variable.
    std::size_t others_without = 0;
  };

  template <class Item>
  static void add_while_few(std::vector<Item>& items, const Item& item) {
    if (items.size() < most_named) add_once(items, item);
  }

  bool is_of_several_;
  std::size_t commands_;
  std::vector<Merged> merged_;
  std::map<std::pair<Check, std::string>, std::size_t> places_;
};

/// Each line of the summary once, with a part for each environment where they differ.
class MergedAreas {
 public:
  void add(const Diagnosis::Area& area, const FileEnvironment& environment) {
    add_once(names_, area.name);
    summaries_[area.name].emplace_back(label_of(environment), area.summary);
  }

  void append_to(std::vector<Diagnosis::Area>& areas) const {
    for (const auto& name : names_) {
      const auto& all = summaries_.at(name);
      if (std::ranges::all_of(all, [&](const auto& one) { return one.second == all.front().second; })) {
        areas.push_back({name, all.front().second});
        continue;
      }
      auto parts = texts_of(std::span(all).first(std::min(all.size(), most_named)),
                            [](const auto& one) { return fmt::format("{}: {}", one.first, one.second); });
      if (all.size() > most_named) parts.push_back(fmt::format("{} more", all.size() - most_named));
      areas.push_back({name, join(parts, "; ")});
    }
  }

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::vector<std::pair<std::string, std::string>>> summaries_;
};

std::string file_summary(const EnvFile& file) {
  const auto count = file.environments.size();
  return fmt::format("{}, read as {}{}", show_path(std::filesystem::path(file.path).filename()), file.kind,
                     count > 1 ? fmt::format(" with {} environments", count) : "");
}

/// The files that `files` take variables from, other than each other.
std::vector<std::string> unopened_inclusions(std::span<const EnvFile> files) {
  std::vector<std::string> paths;
  for (const auto& file : files) {
    for (const auto& inclusion : file.inclusions) {
      const auto is_named = [&](const EnvFile& given) { return inclusion.names(given.path); };
      if (paths.size() < most_named && std::ranges::none_of(files, is_named))
        add_once(paths, excerpt(without_credentials(inclusion.path)));
    }
  }
  return paths;
}

}  // namespace

Diagnosis diagnose_files(std::span<const EnvFile> files, std::span<const FileEnvironment> environments,
                         const std::optional<Inventory>& machine, const Catalogue& catalogue) {
  MergedFindings findings(environments);
  MergedAreas areas;
  std::vector<Diagnosis::Part> parts;
  auto syntax = Syntax::sh;
  for (const auto& environment : environments) {
    auto diagnosis = diagnose_one(files, with_system_of_folders(environment, catalogue), machine, catalogue);
    syntax = diagnosis.syntax;
    for (auto& finding : diagnosis.findings) {
      if (environments.size() > 1 && is_step_on_processor(finding, environment))
        finding.severity = Severity::note;
      findings.add(finding, environment);
    }
    for (const auto& area : diagnosis.checked) areas.add(area, environment);
    parts.push_back(std::move(diagnosis.parts.front()));
    if (environments.size() > 1) parts.back().name = label_of(environment);
  }
  Diagnosis whole{.parts = std::move(parts),
                  .findings = std::move(findings).take(),
                  .syntax = syntax,
                  .fixes_are_edits = !environments.back().is_record};
  whole.checked.push_back({files.size() == 1 ? "File" : "Files", join(texts_of(files, file_summary), "; ")});
  areas.append_to(whole.checked);
  if (const auto paths = unopened_inclusions(files); !paths.empty())
    whole.checked.push_back({"Not opened", join_words(paths) + ", which another --env-file would add"});
  return whole;
}

}  // namespace envtune
