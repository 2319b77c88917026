#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/windows_typing.hpp"
#include "environment/setting.hpp"
#include "environment/shell.hpp"
#include "environment/user_shell.hpp"
#include "errors.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

using CommandLine = std::vector<std::string>;

[[noreturn]] void throw_correction(const Command& command, std::string_view cause, const CommandLine& line) {
  throw UsageError(fmt::format("{}:\nenvtune {} {}", cause, command.name, shell_line(line)));
}

// Blogs and word processors turn "--" into one long dash.
void reject_typographic_dash(const Command& command, std::span<const std::string> words, std::size_t at) {
  for (const std::string_view dash : {"—", "–", "−"}) {
    std::string_view rest = words[at];
    if (!rest.starts_with(dash)) continue;
    while (rest.starts_with(dash)) rest.remove_prefix(dash.size());
    const bool is_letter = rest.size() == 1;
    CommandLine line(words.begin(), words.end());
    line[at] = fmt::format("{}{}", is_letter ? "-" : "--", rest);
    throw_correction(command,
                     fmt::format("the dash in '{}' must be {}", printable(words[at]),
                                 is_letter ? "a hyphen" : "two hyphens"),
                     line);
  }
}

// People paste "export A=1" from sh, and "set A=1" from Windows.
void reject_shell_keyword(const Command& command, std::span<const std::string> words, std::size_t at) {
  const auto& word = words[at];
  const bool before_setting = at + 1 < words.size() && contains(words[at + 1], "=");
  const auto keyword = user_shell() == Syntax::sh ? word : lower(word);
  if ((keyword != "export" && keyword != "set") || !before_setting || !contains(command.usage, "SETTING"))
    return;
  CommandLine line(words.begin(), words.end());
  const auto separator = std::ranges::find(line, "--");
  line.erase(std::remove(line.begin(), separator, word), separator);
  throw_correction(command, fmt::format("a setting is just NAME=VALUE, so leave out '{}'", word), line);
}

void reject_missing_separator(const Command& command, std::span<const std::string> words, std::size_t at) {
  const auto& word = words[at];
  CommandLine line(words.begin(), words.end());
  if (word == "-") {
    line[at] = "--";
    throw_correction(command, "the dash before the program must be two hyphens", line);
  }
  if (word.starts_with('-') || contains(word, "=") || (is_variable_name(word) && word == upper(word))) return;
  line.emplace(line.begin() + static_cast<std::ptrdiff_t>(at), "--");
  const auto* if_typed = user_shell() == Syntax::powershell
                             ? " (if you typed it, a PowerShell function or script took it, so write '--')"
                             : "";
  throw_correction(
      command,
      fmt::format("'{}' is {}, so the -- before the program seems to be missing{}", printable(word),
                  contains(command.usage, "OLD NEW") ? "a third file" : "not a setting", if_typed),
      line);
}

}  // namespace

void reject_typing_mistakes(const Command& command, std::span<const std::string> words) {
  const auto own = std::span(words.begin(), std::ranges::find(words, "--"));
  if (has(own, "--help")) return;
  reject_garbled_words(command, words);
  const auto options = options_of(command);
  const bool lacks_separator = command.takes_program && own.size() == words.size();
  int files_to_come = contains(command.usage, "OLD NEW") ? 2 : 0;
  for (std::size_t at = 0; at < own.size(); ++at) {
    reject_typographic_dash(command, words, at);
    reject_shell_keyword(command, words, at);
    const bool is_file = !own[at].starts_with('-') && files_to_come-- > 0;
    if (lacks_separator && !is_file) reject_missing_separator(command, words, at);
    if (std::ranges::any_of(options,
                            [&](const Option& option) { return option.awaits_value_after(own[at]); }))
      ++at;
  }
}

}  // namespace envtune::cli
