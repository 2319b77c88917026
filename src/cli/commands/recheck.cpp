#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/runs/compared_files.hpp"
#include "cli/runs/program.hpp"
#include "cli/runs/run_options.hpp"
#include "cli/runs/run_to_recheck.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/host.hpp"
#include "report/phrases.hpp"
#include "run/baseline_change.hpp"
#include "strategy/compare/earlier_run.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

std::vector<Option> recheck_options() {
  constexpr std::array taken{"margin",   "min-runs",     "max-runs", "runs",         "warmup",
                             "budget",   "max-launches", "timeout",  "ignore-masks", "show-output",
                             "out",      "seed",         "dry-run",  "html",         "fail-if",
                             "max-loss", "tolerance",    "no-check"};
  auto options = run_options(Mode::try_settings);
  std::erase_if(options, [&](const Option& option) { return !has(taken, option.name); });
  for (auto& option : options) {
    if (option.name == "margin") option.help = "Smaller differences count as the same (default: as then)";
    if (option.name == "warmup") option.help = "Launches of each that are not measured (default: as then)";
    if (option.name == "tolerance")
      option.help = "How far a number in the result may move (default: as then)";
  }
  return options;
}

// The run is named by its whole path, so that the line means the same later and elsewhere.
std::vector<std::string> invocation_for(const Run& then, const Arguments& arguments) {
  auto words = arguments.as_typed();
  for (const auto& file : arguments.words()) words.erase(std::ranges::find(words, file));
  words.insert(words.begin(), {"recheck", then.path.string()});
  return words;
}

// What is launched and judged is as it was. The limits and what becomes of the result are those typed now.
Options options_to_recheck(const JudgedRun& judged, const Arguments& arguments) {
  const auto& then = judged.run.options;
  auto options = read_options(Mode::try_settings, arguments);
  options.invocation = invocation_for(judged.run, arguments);
  options.program = then.program;
  options.program.set_for_repeats.clear();
  options.objective = objective_to_recheck(judged);
  options.reduce = then.reduce;
  options.requirements = then.requirements;
  const auto typed_check = std::exchange(options.check, then.check);
  if (arguments.has("tolerance")) options.check.tolerance = typed_check.tolerance;
  if (arguments.has("no-check")) options.check = typed_check;
  options.sides = then.sides;
  options.baseline = then.baseline;
  options.left_in_file = then.left_in_file;
  options.catalogues.insert(options.catalogues.begin(), then.catalogues.begin(), then.catalogues.end());
  if (!arguments.has("margin")) options.margin = then.margin;
  if (!arguments.has("warmup")) options.limits.warmup = then.limits.warmup;
  if (!arguments.has("timeout")) options.limits.timeout = then.limits.timeout;
  return options;
}

void require_other_files(const OutputOptions& now, const OutputOptions& then) {
  for (const auto& file : {then.html, then.save}) {
    if (!file || !now.html || !os::is_same_file(*file, *now.html)) continue;
    throw UsageError(fmt::format("'{}' holds what the earlier run found. Name another file with --html.",
                                 printable(file->string())));
  }
}

// As in another checkout of the project.
bool has_its_files(const std::filesystem::path& folder, const Program& program) {
  auto own = program.files;
  std::erase_if(own, [](const FileDigest& file) { return file.path.has_root_directory(); });
  return !own.empty() && std::ranges::all_of(own, [&](const FileDigest& file) {
    return os::is_file(os::full_path(file.path, folder));
  });
}

// The current one if it has the program's files or the old one is gone, and else the old one.
void choose_folder(Options& options) {
  auto& program = options.program;
  const auto here = std::filesystem::current_path();
  const auto then = program.directory;
  if (os::is_same_file(here, then)) return;
  if (os::is_folder(then) && !has_its_files(here, program)) return enter_folder(then);
  const auto move_along = [&](std::filesystem::path& path) {
    const auto within = path.lexically_relative(then);
    if (!within.empty() && *within.begin() != ".." && os::is_present(here / within)) path = here / within;
  };
  program.directory = here;
  if (program.input) move_along(*program.input);
  for (auto* paths : {&options.sides.good, &options.sides.bad, &options.catalogues})
    std::ranges::for_each(*paths, move_along);
}

// Returns nullopt where the run file has only a fingerprint, and the caller's value is left to stand.
std::optional<Setting> as_baseline_had(const Setting& winning, const Run& then, const Environment& caller) {
  const auto& name = winning.name;
  const auto& segment = then.segments.front();
  const auto fingerprint = Environment().with(segment.fingerprints).get(name);
  if (!fingerprint) return Setting{name, Environment().with(segment.variables).get(name)};
  if (caller.get(name) != winning.value) return std::nullopt;
  for (const auto& tried : then.options.given) {
    if (tried.name == name && tried.value && fingerprint_of(*tried.value) == fingerprint) return tried;
  }
  throw UsageError(
      fmt::format("the winner {0} is in force here. That run's baseline had another value of {1}, which its "
                  "file does not hold. Set {1} as it was then, and recheck again.",
                  describe(winning), printable(name)));
}

// Whoever took the advice has the winner in force, which would then be measured against itself.
void undo_winners(const Run& then, const Environment& caller, Run& run) {
  auto& options = run.options;
  for (const auto& winning : variables_among(options.given)) {
    if (has_name(options.baseline, winning.name) || has(options.left_in_file, winning.name)) continue;
    const auto before = as_baseline_had(winning, then, caller);
    if (!before) continue;
    options.baseline.push_back(*before);
    if (caller.get(before->name) != before->value) run.earlier->restored.push_back(*before);
  }
}

ExitCode run_recheck(const Arguments& arguments) {
  const auto words = arguments.words(1);
  const auto then = run_to_recheck(words.empty() ? std::nullopt : std::optional(words.front()));
  Run run{.path = arguments.path("out").value_or("")};
  auto& options = run.options = options_to_recheck(then, arguments);
  require_other_files(options.output, then.run.options.output);
  for (const auto& winner : run.earlier.emplace(as_earlier_run(then)).winners) {
    for (const auto& setting : winner.variation.settings) add_once(options.given, setting);
  }
  choose_folder(options);
  note(fmt::format("Rechecking {}, of {}: {}, in {}", shell_word(then.run.path.string()),
                   printable(run.earlier->segment.started), subject_of(options.program),
                   shell_word(options.program.directory.string())));
  if (options.given.empty() && !options.output.fail_if.empty())
    warn("that run has no winner for --fail-if to judge. --max-loss also covers the baseline.");

  auto session = new_session(arguments);
  session.credentials.learn(words_and_their_parts(options.program));
  const auto catalogue = load_catalogue(options.catalogues);
  undo_winners(then.run, session.baseline, run);
  restore_baseline(options, catalogue, session);
  require_revealed(options, session, "Repeat the first command to measure it again.");
  return begin_run(std::move(run), arguments, catalogue, std::move(session));
}

}  // namespace

Command recheck_command() {
  return {
      .name = "recheck",
      .usage = "[RUN]",
      .question = "Does a saved answer still hold?",
      .details =
          "Measures the baseline and the winners of a finished run again, as a new try, and shows then "
          "beside now. It says what has changed since: the result, driver, device, libraries, the program's "
          "files, variables. RUN is a run file, by default the latest that is no recheck, of this folder if "
          "it has one. A winner that you have set is taken out of the baseline. --max-loss also covers the "
          "baseline, now against then.",
      .options = recheck_options(),
      .examples = {{"After a new driver: does the latest answer still hold?", "envtune recheck"},
                   {"Each night: fail if anything lost 10%", "envtune recheck tuned.jsonl --max-loss 10"},
                   {"Fail if the winner no longer helps",
                    "envtune recheck tuned.jsonl --fail-if same,worse,inconclusive"}},
      .run = run_recheck};
}

}  // namespace envtune::cli
