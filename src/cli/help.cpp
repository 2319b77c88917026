#include "cli/help.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "cli/commands/commands.hpp"
#include "environment/shell.hpp"
#include "environment/user_shell.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace envtune::cli {
namespace {

// A word of an example, which is written for bash, as it is typed into cmd or PowerShell.
std::string example_word(std::string_view word) {
  static const Pattern alternatives(R"(^(\w+=)\{(.*)\}$)");
  if (word.starts_with('\'')) return shell_word(word.substr(1, word.size() - 2));
  if (const auto parts = alternatives.last_match(word))
    return parts->front() + boost::replace_all_copy(parts->back(), ",", ' ' + parts->front());
  if (word.starts_with('{')) return shell_word(word);
  if (!word.starts_with("./")) return std::string(word);
  return ".\\" + boost::replace_last_copy(std::string(word.substr(2)), ".sh", ".bat");
}

// Nothing for one that needs bash or Linux.
std::optional<std::string> example_for_user(std::string_view line) {
  static const Pattern needs_linux(R"(^(?:sudo |eval |\w+=)|<\()");
  static const Pattern word(R"('[^']*'|\S+)");
  if (user_shell() == Syntax::sh) return std::string(line);
  if (needs_linux.last_match(line)) return std::nullopt;
  // A line that starts otherwise was written for this shell.
  if (!line.starts_with("envtune ")) return std::string(line);
  return join(texts_of(word.matches(line), [](const auto& match) { return example_word(match.front()); }),
              " ");
}

// To cmd, only " is a quote.
std::string help_of_option(const Option& option) {
  static const Pattern quoted(R"((?<= )'[^' ]+')");
  std::string text(option.help);
  if (user_shell() != Syntax::cmd) return text;
  for (const auto& match : quoted.matches(option.help))
    boost::replace_first(text, match.front(), example_word(match.front()));
  return text;
}

// Example lines are never wrapped, so that they can be pasted.
std::string examples_section(const std::vector<Example>& examples, const Style& style) {
  std::string text;
  for (const auto& [purpose, line] : examples) {
    if (const auto typed = example_for_user(line))
      text += fmt::format("{}    {}\n", style.wrap(style.paint(Tone::dim, purpose), "  "), *typed);
  }
  return style.section("Examples", text);
}

}  // namespace

std::string option_label(const Option& option) {
  return fmt::format("{}--{}{}{}", option.letter != 0 ? fmt::format("-{}, ", option.letter) : "", option.name,
                     option.value.empty() ? "" : " ", option.value);
}

std::string overview(const Style& style) {
  Table commands{.indent = 2};
  for (const auto& command : all_commands()) {
    if (!command.question.empty())
      commands.rows.push_back({std::string(command.name), std::string(command.question)});
  }
  return style.wrap("envtune finds, measures and tunes the environment variables of GPU programs.") +
         style.section("Usage",
                       "  envtune COMMAND [ARGUMENTS]\n  envtune COMMAND --help\n  envtune --version\n") +
         style.section("Commands", commands.render(style)) +
         examples_section(
             {{"Check this machine", "envtune doctor"},
              {"Measure a setting on the built-in benchmark", "envtune try CUDA_LAUNCH_BLOCKING=1 -- bench"},
              {"Find the best settings for your program", "envtune tune -- python train.py"}},
             style);
}

std::string getting_started(const Style& style) {
  return style.wrap(
             "envtune finds, measures and tunes the environment variables of GPU programs. It has no window "
             "of its own: you type commands to it.") +
         style.section(
             "To start",
             style.wrap("Go back to the folder in which you double-clicked envtune.", "  1. ") +
                 style.wrap("Click the address bar at its top, type cmd and press Enter.", "  2. ") +
                 style.wrap("In the window that opens, type one of these and press Enter:", "  3. ") +
                 "\n       envtune doctor     checks this machine\n"
                 "       envtune devices    shows its GPUs\n"
                 "       envtune --help     lists the other commands\n");
}

std::string help(const Command& command, const Style& style) {
  Table options{.indent = 2};
  for (const auto& option : options_of(command))
    options.rows.push_back({option_label(option), help_of_option(option)});
  return style.wrap(command.question) +
         style.section(
             "Usage", style.wrap(fmt::format("envtune {} [OPTIONS] {}", command.name, command.usage), "  ")) +
         (command.details.empty() ? "" : '\n' + style.wrap(command.details)) +
         style.section("Options", options.render(style)) + examples_section(command.examples, style);
}

}  // namespace envtune::cli
