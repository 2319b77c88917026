#include <fmt/format.h>

#include <map>

#include "cli/commands/commands.hpp"
#include "cli/runs/bisect_sides.hpp"
#include "cli/runs/run_options.hpp"
#include "environment/user_shell.hpp"

namespace envtune::cli {
namespace {

std::vector<Option> bisect_options() {
  std::vector<Option> options{
      {"good", "FILE", "The environment in which it works (default: the bad one without its GPU variables)"},
      {"bad", "FILE", "The environment in which it does not (default: your own)"}};
  // Those of try that mean something else here.
  const std::map<std::string_view, std::string_view> own_help{
      {"unset", "Unset NAME on the bad side; NAME=VALUE sets it there"},
      {"settings-file", "Add tune's answer, or the catalogued variables of an env file, to the bad side"},
      {"part", "The service or the line of the command to take from a file; twice for good, then bad"},
      {"check", "What the program's result is"},
      {"check-file", "A file that the program writes, and that is its result"},
      {"allow-numerics", "Has no effect: bisect tries every difference"},
      {"min-runs", "At least N launches of each mixture of the two environments"},
      {"max-runs", "At most N launches of each mixture"},
      {"runs", "Exactly N launches of each mixture"},
      {"warmup", "Launches of each mixture that are not measured (default: only the very first launch)"},
      {"max-launches", "Limit on starts of the program (default 600)"},
      {"param",
       "Values for {NAME} in the command, --serve and --prepare: the good side's, then the bad side's"},
      {"params-only", "Has no effect: bisect adds no settings of its own"},
      {"require", "A limit, such as 'p99<=200ms'; a launch that misses it fails"},
      {"dry-run", "Show the differences and launch nothing"},
      {"fail-if", "Exit 1 when the bad side gets one of these, or fails"}};
  for (auto& option : run_options(Mode::bisect)) {
    if (const auto help = own_help.find(option.name); help != own_help.end()) option.help = help->second;
    options.push_back(std::move(option));
  }
  return options;
}

}  // namespace

Command bisect_command() {
  static const auto details = fmt::format(
      "Launches COMMAND in a good and a bad environment, and then in mixtures of the two, until it knows the "
      "fewest of the bad one's values that make it fail, change its result or run slower. A FILE is what {} "
      "prints, or any file that doctor reads. What neither file sets comes from your own environment, and "
      "what only one sets is unset in the other.",
      user_shell() == Syntax::sh ? "env" : "cmd's set");
  static const auto last_week = "It was fast last week, when I ran " + line_to_save_variables("then.env");
  return {.name = "bisect",
          .usage = "[--good FILE] [--bad FILE] -- COMMAND",
          .question = "Which variable breaks my program, or slows it?",
          .details = details,
          .options = bisect_options(),
          .examples = {{"Is it one of my GPU variables?", "envtune bisect -- python train.py"},
                       {last_week, "envtune bisect --good then.env -- python train.py"},
                       {"It works in my shell, but not in the service",
                        "envtune bisect --good <(env) --bad app.service -- ./app"}},
          .takes_program = true,
          .run = [](const Arguments& arguments) { return start_run(Mode::bisect, arguments, take_sides); }};
}

}  // namespace envtune::cli
