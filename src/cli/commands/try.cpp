#include "cli/commands/commands.hpp"
#include "cli/runs/run_options.hpp"
#include "cli/runs/session.hpp"

namespace envtune::cli {

Command try_command() {
  return {
      .name = "try",
      .usage = "SETTING... -- COMMAND",
      .question = "What does this setting do?",
      .details =
          "Launches COMMAND with and without the settings, in shuffled rounds, until the effect is known. "
          "A SETTING is NAME=VALUE, -u NAME to unset, or a bare NAME for the values that the catalogue "
          "suggests. A repeated name gives alternatives; different names apply together. "
          "The COMMAND bench is the built-in benchmark.",
      .options = run_options(Mode::try_settings),
      .examples = {{"See which devices a mask leaves", "envtune try CUDA_VISIBLE_DEVICES=1 -- bench"},
                   {"Compare two values, and write a page",
                    "envtune try CUDA_DEVICE_MAX_CONNECTIONS={1,32} --html report.html -- bench"},
                   {"Judge your program by a number that it prints",
                    R"(envtune try OMP_NUM_THREADS=1 --maximize 'tokens/s: (\S+)' -- python train.py)"},
                   {"In CI: fail unless a setting is shown to lose less than 5%",
                    "envtune try OMP_NUM_THREADS=2 --max-loss 5 -- python train.py"}},
      .takes_program = true,
      .run = [](const Arguments& arguments) { return start_run(Mode::try_settings, arguments); }};
}

}  // namespace envtune::cli
