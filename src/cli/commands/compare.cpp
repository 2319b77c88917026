#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/runs/compared_files.hpp"
#include "cli/runs/run_options.hpp"
#include "environment/user_shell.hpp"

namespace envtune::cli {
namespace {

std::vector<Option> compare_options() {
  constexpr std::array for_other_settings{"unset", "settings-file", "param", "params-only", "allow-numerics"};
  auto options = run_options(Mode::try_settings);
  std::erase_if(options, [&](const Option& option) { return has(for_other_settings, option.name); });
  std::ranges::find(options, "part", &Option::name)->help =
      "The service or the line of the command to take from a file; twice for old, then new";
  return options;
}

}  // namespace

Command compare_command() {
  static const auto details = fmt::format(
      "A try whose baseline has the variables of the file OLD, and whose one candidate has those of NEW. A "
      "file is what {} prints, or any that doctor reads. Every name counts, and one that NEW drops is unset. "
      "What neither sets comes from your own environment.",
      user_shell() == Syntax::sh ? "env" : "cmd's set");
  return {.name = "compare",
          .usage = "OLD NEW -- COMMAND",
          .question = "Is the new env file slower than the old?",
          .details = details,
          .options = compare_options(),
          .examples = {{"See what a change of the file does",
                        "envtune compare old.env new.env -- python train.py"},
                       {"In CI: fail unless it is shown to lose less than 5%",
                        "envtune compare old.env new.env --max-loss 5 -- python train.py"},
                       {"Against the file on the main branch",
                        "envtune compare <(git show main:app.env) app.env --max-loss 5 -- ./app"}},
          .takes_program = true,
          .run = [](const Arguments& arguments) {
            return start_run(Mode::try_settings, arguments, take_compared_files);
          }};
}

}  // namespace envtune::cli
