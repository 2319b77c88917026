#include "cli/runs/same_run.hpp"

#include <fmt/format.h>

#include "cli/runs/program.hpp"
#include "cli/runs/run_files.hpp"
#include "os/file_system.hpp"
#include "run/origin.hpp"
#include "run/run_file.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {

std::optional<std::string> why_another_run(const Options& saved, const Options& wanted) {
  const auto& then = saved.program;
  const auto& now = wanted.program;
  if (is_foreign(then) || !os::is_same_file(then.directory, now.directory))
    return fmt::format("it was made in another folder, '{}'", printable(then.directory.string()));
  if (saved.command() != wanted.command())
    return fmt::format("it is a run of {}", printable(saved.command()));
  if (then.words != now.words) return "it has another command";
  if (then.prepare != now.prepare) return "it has another --prepare command";
  if (saved.way_of_launching() != wanted.way_of_launching())
    return "it has another server, other parameters or another early end";
  if (saved.requirements != wanted.requirements) return "it has other requirements";
  if (then.input != now.input) return "it has another --input";
  if (saved.mode == Mode::bisect && saved.given != wanted.given)
    return "its two environments differed in other ways";
  if (saved.baseline != wanted.baseline || saved.left_in_file != wanted.left_in_file)
    return "it has another baseline";
  if (saved.given != wanted.given || saved.trace_chooses() != wanted.trace_chooses() ||
      saved.explore != wanted.explore || saved.shard != wanted.shard)
    return "it has other settings";
  if (saved.objective != wanted.objective || saved.reduce != wanted.reduce) return "it has another objective";
  if (saved.check != wanted.check) return "it has another check of the result";
  if (saved.max_loss != wanted.max_loss) return "it has another --max-loss";
  if (const auto file = changed_file(then))
    return fmt::format("'{}' has changed since", printable(file->string()));
  return std::nullopt;
}

std::optional<std::filesystem::path> find_same_run(const Options& wanted) {
  for (const auto& path : saved_runs()) {
    if (const auto options = read_options_of(path); options && !why_another_run(*options, wanted))
      return path;
  }
  return std::nullopt;
}

}  // namespace envtune::cli
