#include <fmt/format.h>

#include <initializer_list>
#include <utility>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "environment/platform.hpp"
#include "errors.hpp"
#include "os/files.hpp"

namespace envtune::cli {
namespace {

using Definitions = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Escapes `text` as one line that roff prints literally, with ASCII hyphens and quotes.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '\n': line += ' '; break;
      default: line += c;
    }
  }
  return line + '\n';
}

std::string roff_paragraphs(std::string_view text) {
  std::string page;
  for (const auto paragraph : split(text, '\n')) page += paragraph.empty() ? "" : ".PP\n" + roff(paragraph);
  return page;
}

std::string roff_definition(std::string_view term, std::string_view meaning) {
  return ".TP\n.B\n" + roff(term) + roff(meaning);
}

std::string roff_definitions(std::string_view title, Definitions definitions) {
  auto page = fmt::format(".SH {}\n", title);
  for (const auto& [term, meaning] : definitions) page += roff_definition(term, meaning);
  return page;
}

std::string roff_options(const std::vector<Option>& options) {
  std::string page;
  for (const auto& option : options) page += roff_definition(option_label(option), option.help);
  return page;
}

std::string roff_command(const Command& command) {
  auto page = ".SS\n" + roff(fmt::format("envtune {} {}", command.name, command.usage)) +
              roff(command.question) + roff_paragraphs(command.details) + roff_options(command.options);
  for (const auto& [purpose, line] : command.examples)
    page += fmt::format(".PP\n{}.RS 4\n.EX\n{}.EE\n.RE\n", roff(fmt::format("{}:", purpose)), roff(line));
  return page;
}

std::string manual_page() {
  std::string page =
      ".TH ENVTUNE 1 \"\" \"envtune " ENVTUNE_VERSION
      "\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nenvtune \\- find, measure and tune the environment variables of GPU programs\n"
      ".SH SYNOPSIS\n.B envtune\n.I COMMAND\n[OPTIONS] [ARGUMENTS]\n.SH DESCRIPTION\n";
  page += roff(
      "envtune says which environment variables exist for CUDA, ROCm, OpenCL and the frameworks above them, "
      "which ones a program reads, which help, and why a GPU has vanished.");
  page += roff_paragraphs(
      "A SETTING is NAME=VALUE, or -u NAME to unset. A repeated name gives alternatives, and a bare NAME "
      "stands for the catalogue's values worth trying. The program after -- starts without a shell; the word "
      "bench there is the built-in benchmark.");
  page += ".SH COMMANDS\n";
  for (const auto& command : all_commands()) page += command.question.empty() ? "" : roff_command(command);
  page += ".SH OPTIONS\nEvery command takes these.\n" + roff_options(common_options());
  page += roff_definitions(
      "EXIT STATUS", {{"0", "Done, whatever the verdicts."},
                      {"1", "doctor found an error, --fail-if matched, or the gate of --max-loss failed."},
                      {"2", "Bad usage or input."},
                      {"3", "The program does not run even without a setting."},
                      {"4", "envtune itself failed, as on a full disk."},
                      {"5", "A limit came before the gate of --max-loss was decided."},
                      {"128+N", "Stopped by signal N, with the run saved."}});
  page += roff_definitions("ENVIRONMENT", {{"COLUMNS", "The width of the output."},
                                           {"NO_COLOR", "Turns colour off."},
                                           {"XDG_STATE_HOME", "Runs are saved in its envtune folder."}});
  return page;
}

ExitCode run_manual(const Arguments& arguments) {
  if (runs_on_windows)
    throw UsageError("Windows has no man pages. See envtune --help, or the docs that came with it.");
  const auto files = arguments.words(1);
  files.empty() ? print(manual_page()) : os::write_file(files[0], manual_page());
  return ExitCode::done;
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .usage = "[FILE]",
          .details = "Writes the man page. The build runs this.",
          .run = run_manual};
}

}  // namespace envtune::cli
