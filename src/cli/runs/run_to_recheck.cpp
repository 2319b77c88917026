#include "cli/runs/run_to_recheck.hpp"

#include <fmt/format.h>

#include "cli/runs/run_files.hpp"
#include "environment/credentials.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "run/origin.hpp"
#include "run/run_file.hpp"
#include "strategy/replay.hpp"

namespace envtune::cli {
namespace {

// Rechecks are passed over, or each would be measured against the last, and a slow decline would never show.
std::filesystem::path latest_to_recheck() {
  std::optional<std::filesystem::path> elsewhere;
  for (const auto& path : saved_runs()) {
    const auto options = read_options_of(path);
    if (!options || options->mode == Mode::bisect || options->command() == "recheck" ||
        is_foreign(options->program) || !is_finished(path))
      continue;
    if (os::is_same_file(options->program.directory, std::filesystem::current_path())) return path;
    if (!elsewhere) elsewhere = path;
  }
  return elsewhere ? *elsewhere : latest_run();
}

}  // namespace

JudgedRun run_to_recheck(const std::optional<std::filesystem::path>& file) {
  auto run = read_run(file ? *file : latest_to_recheck()).run;
  const auto shown = shell_word(run.path.string());
  const auto command = "envtune " + shell_line(without_credentials(run.options.invocation));
  if (is_foreign(run.options.program)) {
    throw UsageError(fmt::format("{} was made on {}, where its command and paths belong. Recheck it there.",
                                 shown, ran_on_windows(run.options.program) ? "Windows" : "Linux"));
  }
  if (run.options.mode == Mode::bisect) {
    throw UsageError(
        fmt::format("{} is a run of bisect, which has no winner to recheck. To see whether its cause still "
                    "holds, repeat it:\n{}",
                    shown, command));
  }
  if (!run.conclusion) {
    throw UsageError(fmt::format(
        "that run is not finished, so it has no answer to recheck. To finish it:\nenvtune resume {}", shown));
  }
  return judge(std::move(run));
}

}  // namespace envtune::cli
