#include "cli/runs/setting_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "catalogue/suggest.hpp"
#include "cli/console.hpp"
#include "cli/env_files.hpp"
#include "cli/name_spellings.hpp"
#include "cli/runs/output_files.hpp"
#include "environment/credentials.hpp"
#include "environment/formats/read.hpp"
#include "environment/shell.hpp"
#include "environment/windows_scripts.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "strategy/plan/candidates.hpp"
#include "strategy/plan/discovery.hpp"
#include "text/pattern.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

// What bash would have made of "{1,8}", "{1..4}" or "{64..0..16}"; empty for any other value.
std::vector<std::string> brace_alternatives(std::string_view value) {
  static const Pattern list(R"(^([^{}]*)\{([^{}"]*,[^{}"]*)\}([^{}]*)$)");
  static const Pattern range(R"(^\{(\d{1,9})\.\.(\d{1,9})(?:\.\.([1-9]\d{0,8}))?\}$)");
  std::vector<std::string> values;
  if (const auto parts = list.last_match(value)) {
    for (const auto item : split(parts->at(1), ','))
      values.push_back(fmt::format("{}{}{}", parts->at(0), item, parts->at(2)));
  } else if (const auto ends = range.last_match(value)) {
    const int first = std::stoi(ends->at(0));
    const int last = std::stoi(ends->at(1));
    const int step = (ends->at(2).empty() ? 1 : std::stoi(ends->at(2))) * (last < first ? -1 : 1);
    const int steps = std::min((last - first) / step, static_cast<int>(most_candidates) - 1);
    for (int i = 0; i <= steps; ++i) values.push_back(std::to_string(first + i * step));
  }
  return values;
}

Settings settings_with(const std::string& name, const std::vector<std::string>& values) {
  Settings settings;
  for (const auto& value : values) settings.push_back({name, value});
  return settings;
}

Setting assignment(const std::string& word, const Catalogue& catalogue, NameSpellings& spellings) {
  auto setting = parse_setting(word);
  setting.name = spellings.of_name(setting.name);
  const auto values = brace_alternatives(*setting.value);
  if (values.empty()) return setting;
  const auto repeated = describe(settings_with(setting.name, values));
  if (catalogue.find(setting.name) != nullptr) {
    throw UsageError(fmt::format("your shell did not expand the braces in {}. Repeat the name instead: {}",
                                 printable(word), repeated));
  }
  // The user's own program may well want braces.
  warn(fmt::format("{} is measured as one value, braces and all. For alternatives, repeat the name: {}",
                   printable(word), repeated));
  return setting;
}

Settings values_worth_trying(const std::string& word, const Arguments& arguments, const Catalogue& catalogue,
                             const Environment& baseline, NameSpellings& spellings) {
  const auto* entry = catalogue.find(spellings.of_name(word));
  const auto words = arguments.words();
  if (entry == nullptr && words.size() == 2 && std::ranges::all_of(words, os::is_file)) {
    throw UsageError(
        fmt::format("these are files, not settings. To compare two env files, write:\nenvtune compare {}",
                    shell_line(without_credentials(arguments.as_typed()))));
  }
  if (entry == nullptr) {
    const auto meant = suggest(catalogue, word);
    auto line = arguments.as_typed();
    std::erase(line, "--");
    line.insert(std::ranges::find(line, word), "--");
    throw UsageError(
        fmt::format("'{}' is neither NAME=VALUE nor a variable of the catalogue.{} If it is your program, "
                    "write:\nenvtune {} {}",
                    printable(word), meant ? fmt::format(" Did you mean {}?", meant->entry->name) : "",
                    arguments.command().name, shell_line(line)));
  }
  auto settings = settings_worth_trying(*entry, baseline);
  if (settings.empty()) {
    throw UsageError(fmt::format(
        "the catalogue has no values worth trying for {0}. Write {0}=VALUE; see: envtune explain {0}", word));
  }
  return settings;
}

Settings settings_from_file(const std::string& path, const Arguments& arguments, const Catalogue& catalogue,
                            const Environment& baseline, NameSpellings& spellings) {
  const auto content = os::read_file(path, env_file_size_limit);
  const auto file = read_env_file(content, path);
  const bool takes_every_name = is_answer_of_tune(content, file);
  const auto environment = one_environment_of(environments_in({&file, 1}, arguments.text("part")));
  Settings settings;
  std::map<std::string_view, std::vector<std::string>> skipped;
  // These are values to try, so what a line was meant to set counts, under a condition or not.
  for (const auto& written : environment.last_of_each(environment.assignments)) {
    const auto name = spellings.of_name(written.name);
    if (is_code_page_variable(name)) continue;
    if (!takes_every_name && catalogue.find(name) == nullptr) {
      skipped["not in the catalogue"].push_back(printable(name));
    } else if (written.computed) {
      skipped["only a shell can work out the value"].push_back(name);
    } else if (baseline.get(name) == written.value) {
      skipped["the same at the baseline"].push_back(name);
    } else {
      settings.push_back({name, written.value});
    }
  }
  for (const auto& remark : file.notes) {
    if (remark.issue == SyntaxIssue::not_an_assignment)
      skipped["not NAME=VALUE"].push_back(fmt::format("line {}", remark.line));
  }
  for (const auto& [why, names] : skipped)
    note(fmt::format("Skipped in {} ({}): {}", printable(path), why, join(names, ", ")));
  return settings;
}

}  // namespace

Settings read_settings(const Arguments& arguments, const Catalogue& catalogue, const Environment& baseline) {
  NameSpellings spellings(catalogue, baseline);
  Settings given;
  for (const auto& [option, word] : arguments.items()) {
    Settings more;
    if (option == "unset") {
      if (!is_variable_name(word))
        throw UsageError(fmt::format("-u takes the name of a variable, not '{}'.", printable(word)));
      more = {{spellings.of_name(word), std::nullopt}};
    } else if (option == "settings-file") {
      more = settings_from_file(word, arguments, catalogue, baseline, spellings);
    } else if (option.empty()) {
      more = contains(word, "=") ? Settings{assignment(word, catalogue, spellings)}
                                 : values_worth_trying(word, arguments, catalogue, baseline, spellings);
    }
    given.insert(given.end(), more.begin(), more.end());
    if (given.size() > most_candidates) given = each_once(given);
    if (given.size() > most_candidates) {
      throw UsageError(
          fmt::format("there are more than {} settings, which is the limit. Give fewer values, or split them "
                      "over several runs.",
                      most_candidates));
    }
  }
  if (given.empty() && arguments.has("settings-file")) {
    throw UsageError(
        "the settings file has no catalogued variable that differs from your environment. Name the settings "
        "as NAME=VALUE.");
  }
  return each_once(given);
}

}  // namespace envtune::cli
