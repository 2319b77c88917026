#include "cli/dispatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "environment/platform.hpp"
#include "environment/user_shell.hpp"
#include "errors.hpp"
#include "os/console_window.hpp"
#include "os/interrupts.hpp"
#include "os/system.hpp"
#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

bool asks_for_json(std::span<const std::string> words) {
  return has(std::span(words.begin(), std::ranges::find(words, "--")), "--json");
}

const Command& find_command(std::string_view name) {
  std::vector<std::string> names;
  for (const auto& command : all_commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  const std::map<std::string_view, std::string> other_words{{"diff", "compare"},
                                                            {"gate", "compare"},
                                                            {"history", "runs"},
                                                            {"rerun", "recheck"},
                                                            {"verify", "recheck"}};
  const auto meant = other_words.contains(name) ? other_words.at(name) : closest(name, names);
  throw UsageError(fmt::format("there is no command '{}'. {}", printable(name),
                               meant ? fmt::format("Did you mean {}?", *meant) : "See: envtune --help"));
}

ExitCode answer_double_click() {
  print(getting_started(output_style()) + "\nPress a key to close this window.\n");
  os::wait_for_key();
  return ExitCode::done;
}

ExitCode run_words(std::vector<std::string> words) {
  if (words.empty() && os::has_own_window()) return answer_double_click();
  if (runs_on_windows) {
    const auto asks_for_help = [](const std::string& word) { return word == "/?" || word == "-?"; };
    std::replace_if(words.begin(), std::ranges::find(words, "--"), asks_for_help, "--help");
  }
  // "envtune --json list" means "envtune list --json".
  if (words.size() > 1 && words[0] == "--json") std::swap(words[0], words[1]);
  if (words.empty() || words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
    const bool names_command = words.size() > 1 && !words[1].starts_with('-');
    print(names_command ? help(find_command(words[1]), output_style()) : overview(output_style()));
  } else if (words[0] == "--version") {
    asks_for_json(words) ? print_json({{"version", ENVTUNE_VERSION}})
                         : print("envtune " ENVTUNE_VERSION "\n");
  } else {
    const auto& command = find_command(words[0]);
    const Arguments arguments(command, std::span(words).subspan(1));
    if (!arguments.has("help")) return command.run(arguments);
    print(help(command, output_style()));
  }
  return ExitCode::done;
}

}  // namespace

int dispatch(std::span<const std::string> words) {
  const auto fail = [&](const std::exception& error, ExitCode code) {
    complain(error.what());
    try {
      if (asks_for_json(words)) print_json({{"error", {{"message", error.what()}}}});
    } catch (const std::runtime_error&) {
      return static_cast<int>(ExitCode::internal);  // stdout itself is what failed.
    }
    return static_cast<int>(code);
  };
  os::survive_failed_writes();
  const UserShellChoice shell(os::shell_in_use(), os::powershell_in_use());
  try {
    return static_cast<int>(run_words({words.begin(), words.end()}));
  } catch (const Interrupted& stop) {
    return fail(stop, static_cast<ExitCode>(stop.exit_status));
  } catch (const UsageError& error) {
    return fail(error, ExitCode::usage);
  } catch (const BaselineError& error) {
    return fail(error, ExitCode::baseline);
  } catch (const std::exception& error) {
    return fail(error, ExitCode::internal);
  }
}

}  // namespace envtune::cli
