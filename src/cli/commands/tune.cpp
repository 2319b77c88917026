#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/runs/run_options.hpp"
#include "cli/runs/session.hpp"
#include "environment/user_shell.hpp"

namespace envtune::cli {
namespace {

struct ShellWords {
  std::string_view keyword;    ///< Starts a line that sets a variable.
  std::string_view extension;  ///< Of a file of such lines.
};

ShellWords words_of_shell() {
  switch (user_shell()) {
    case Syntax::cmd: return {"set", "bat"};
    case Syntax::powershell: return {"$env:", "ps1"};
    default: return {"export", "env"};
  }
}

}  // namespace

Command tune_command() {
  static const auto details = fmt::format(
      "Searches combinations, confirms the winner on fresh launches, and prints the fewest {0} lines that "
      "give the gain. Without settings it traces COMMAND once, and takes the catalogue's safe values for the "
      "variables that it reads. Only the {0} lines go to stdout.",
      words_of_shell().keyword);
  static const auto saving =
      fmt::format("envtune tune --save tuned.{} -- python train.py", words_of_shell().extension);
  return {
      .name = "tune",
      .usage = "[SETTING...] -- COMMAND",
      .question = "Which combination of settings is best?",
      .details = details,
      .options = run_options(Mode::tune),
      .examples =
          {{"Find the fastest settings, and keep them", saving},
           {"Let results move a little for the sake of speed",
            R"(envtune tune --allow-numerics --check 'loss: (\S+)' --tolerance 0.01 -- python train.py)"},
           {"Tune a job that runs for hours", "envtune tune --readings 20 -- python train.py"},
           {"Find the fastest batch that fits",
            "envtune tune --param batch=32,64,128 --require 'peak_gpu_memory<=20GiB' -- ./infer -b {batch}"},
           {"Tune a server",
            "envtune tune --serve 'llama-server -m model.gguf --port {port}' --ready "
            "'http://127.0.0.1:{port}/health' -- ./load-test.sh {port}"},
           {"Search your own values",
            "envtune tune OMP_NUM_THREADS={1,2,4,8} BATCH={32,64} -- ./my-program"}},
      .takes_program = true,
      .run = [](const Arguments& arguments) { return start_run(Mode::tune, arguments); }};
}

}  // namespace envtune::cli
