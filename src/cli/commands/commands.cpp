#include "cli/commands/commands.hpp"

namespace envtune::cli {

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands{
      list_command(),   explain_command(), complete_command(), manual_command(), devices_command(),
      select_command(), doctor_command(),  bench_command(),    trace_command(),  try_command(),
      sweep_command(),  tune_command(),    compare_command(),  bisect_command(), runs_command(),
      resume_command(), recheck_command(), report_command(),
  };
  return commands;
}

const std::vector<Option>& common_options() {
  static const std::vector<Option> options{
      {"json", "", "Print one JSON document instead of text"},
      {"catalogue", "DIR", "Add your own catalogue entries from this folder; may be repeated"},
      {"help", "", "Show this help", 'h'},
  };
  return options;
}

std::vector<Option> options_of(const Command& command) {
  auto options = command.options;
  options.insert(options.end(), common_options().begin(), common_options().end());
  return options;
}

}  // namespace envtune::cli
