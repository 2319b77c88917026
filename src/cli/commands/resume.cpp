#include <fmt/format.h>

#include <chrono>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/runs/bisect_sides.hpp"
#include "cli/runs/compared_files.hpp"
#include "cli/runs/gates.hpp"
#include "cli/runs/program.hpp"
#include "cli/runs/progress_line.hpp"
#include "cli/runs/results.hpp"
#include "cli/runs/run_files.hpp"
#include "cli/runs/run_options.hpp"
#include "cli/runs/same_run.hpp"
#include "cli/runs/session.hpp"
#include "devices/comparison.hpp"
#include "devices/observe.hpp"
#include "environment/windows_scripts.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "run/baseline_change.hpp"
#include "run/origin.hpp"
#include "run/run_file.hpp"
#include "strategy/replay.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

// After a longer pause, the two halves of a round no longer share the state of the machine.
constexpr std::chrono::minutes longest_pause_within_a_segment{1};

void require_same_request(const Run& run, const Options& expected) {
  if (const auto why = why_another_run(run.options, expected)) {
    throw UsageError(fmt::format(
        "'{}' holds another run: {}.\nIt began as: envtune {}\nName a new file with --out.",
        printable(run.path.string()), *why, shell_line(without_credentials(run.options.invocation))));
  }
  auto limits = run.options.limits;
  limits.seeks_rare_failures = expected.limits.seeks_rare_failures;  // Version 1.0.0 stored none.
  if (limits == expected.limits && run.options.margin == expected.margin) return;
  warn("a run keeps the limits and the margin that it began with: envtune " +
       shell_line(without_credentials(run.options.invocation)));
}

void require_same_program(const Options& options, const Session& session) {
  // Otherwise the next candidate would be blamed.
  require_startable(options.program, session.baseline);
  if (const auto file = changed_file(options.program)) {
    throw UsageError(
        fmt::format("'{}' has changed since this run began, so new launches would not compare with the old. "
                    "Start a new run, or first restore it.",
                    printable(file->string())));
  }
  require_revealed(options, session, "Repeat the first command with --resume.");
}

OutputOptions output_for(const Run& run, const Arguments& arguments) {
  const auto& saved = run.options;
  for (const auto* option : {"emit", "save"}) {
    if (!arguments.has(option) || saved.mode == Mode::tune) continue;
    throw UsageError(fmt::format("--{} is for the answer of tune, and this is a run of {}. Leave it out.",
                                 option, name_of(saved.mode)));
  }
  auto output = saved.output;
  // A run that named no form may be resumed from another shell.
  const auto names_form = [](const std::string& word) { return word.starts_with("--emit"); };
  const bool has_file_to_write = output.save && !run.conclusion;
  if (!has_file_to_write && std::ranges::none_of(saved.invocation, names_form))
    output.emit = form_of_user_shell();
  return read_output_options(arguments, output);
}

bool is_same_place(const Segment& then, const Segment& now) {
  return then.machine.host == now.machine.host && same_cards(then.devices, now.devices);
}

void require_same_conditions(const Segment& then, const Segment& now, const Catalogue& catalogue) {
  const auto hardware = hardware_difference(then.devices, now.devices);
  auto changed = baseline_change(as_recorded_for(then, now), then);
  // A scheduler hands out another card of the same model by changing the masks.
  if (!hardware && !is_same_place(then, now)) {
    std::erase_if(changed.settings, [&](const Setting& setting) {
      const auto* entry = catalogue.find(setting.name);
      return entry != nullptr && entry->purpose == Purpose::visibility;
    });
  }
  if (!changed.empty()) {
    throw UsageError(
        fmt::format("the environment has changed since this run began, so new launches would not "
                    "compare with the old. Start a new run, or first restore it: {}",
                    describe(changed)));
  }
  if (hardware)
    throw UsageError(
        fmt::format("the devices have changed since this run began. {} Start a new run.", *hardware));
}

// It can only be shown, and the files that it names are not those of this system.
void take_from_other_system(Run& run) {
  auto& options = run.options;
  options.output.html.reset();
  if (run.conclusion) return;
  throw UsageError(
      fmt::format("this run began on {}, and launches here would not compare with its own. Resume it there, "
                  "or start a new run. To see what it has measured: envtune report {}",
                  ran_on_windows(options.program) ? "Windows" : "Linux", shell_word(run.path.string())));
}

// On stderr, since stdout may go straight into a shell.
void say_it_is_finished(const Run& run) {
  const auto again = run.options.mode == Mode::bisect || is_foreign(run.options.program)
                         ? ""
                         : " To measure it again: envtune recheck " + shell_word(run.path.string());
  note(fmt::format("Nothing was measured: this run of {} is finished, and this is its saved answer.{}",
                   printable(run.segments.front().started), again));
}

// Whoever types a bare `resume` is after an unfinished run.
void mention_unfinished_run() {
  constexpr std::size_t most_looked_at = 20;
  const auto runs = saved_runs();
  const auto recent = std::span(runs).first(std::min(runs.size(), most_looked_at));
  const auto unfinished = std::ranges::find_if_not(recent, is_finished);
  if (unfinished == recent.begin() || unfinished == recent.end()) return;
  note(
      "The latest run is finished, but an earlier one is unfinished. To carry on with that: envtune resume " +
      shell_word(unfinished->string()));
}

ExitCode run_resume(const Arguments& arguments) {
  const auto words = arguments.words(1);
  const auto path = words.empty() ? latest_run() : std::filesystem::path(words.front());
  if (words.empty()) mention_unfinished_run();
  return resume_run(path, arguments, new_session(arguments));
}

}  // namespace

ExitCode resume_run(const std::filesystem::path& path, const Arguments& arguments, Session session,
                    const Options* expected) {
  // Read before it is opened for writing: a finished run may be read-only, and another file must stay
  // untouched.
  auto saved = read_run(path);
  if (expected != nullptr) require_same_request(saved.run, *expected);
  if (is_foreign(saved.run.options.program)) take_from_other_system(saved.run);
  auto output = output_for(saved.run, arguments);
  // A repeated command line that names no shell means the default.
  if (expected != nullptr) output.emit = expected->output.emit;
  if (arguments.has("fail-if")) require_limits_to_show(output.fail_if, saved.run);
  if (saved.run.conclusion) {
    say_it_is_finished(saved.run);
    // The file may hold a newer answer by now.
    if (!arguments.has("save")) output.save.reset();
    return show_results(judge(std::move(saved.run)), output, session);
  }
  require_showable(saved.run.options, output, session.as_json);

  const auto pause =
      std::chrono::system_clock::now() - os::facts_of_file(path).value_or(os::FileFacts{}).written;
  auto journal = reopen_run_file(std::move(saved));
  const auto& run = journal.run();
  enter_folder(run.options.program.directory);
  session.credentials.learn(words_and_their_parts(run.options.program));
  const auto catalogue = load_catalogue(run.options.catalogues);
  if (!session.sides)
    (run.options.mode == Mode::bisect ? restore_sides : restore_baseline)(run.options, catalogue, session);
  require_same_program(run.options, session);
  auto segment = current_segment(run, catalogue, session.baseline);
  require_same_conditions(run.segments.back(), segment, catalogue);
  if (session.sides || run.earlier) check_masks(run.options, catalogue, session.baseline, segment.devices);
  Planner planner(run.options, catalogue, session.baseline, segment.devices, observe_again);
  for (const auto& warning : planner.warnings(run.plan)) ProgressLine().warning(warning);
  if (pause > longest_pause_within_a_segment || !is_same_place(run.segments.back(), segment))
    journal.begin_segment(std::move(segment));
  remember_run(run.path);
  return complete_run(std::move(journal), catalogue, output, session);
}

Command resume_command() {
  return {.name = "resume",
          .usage = "[RUN]",
          .question = "Carry on with an interrupted run",
          .details =
              "RUN is a run file, by default the latest. At most the launch that was in flight is repeated. "
              "The program, the catalogued variables and those under test, the model of the device and the "
              "driver must be as they were. A finished run is printed again, and nothing is measured: for "
              "that, use recheck.",
          .options = output_options(Mode::tune),
          .examples = {{"Finish the latest run", "envtune resume"},
                       {"Finish a run that was saved with --out", "envtune resume night.jsonl"},
                       {"Print the answer of tune for another shell", "envtune resume --emit fish"}},
          .run = run_resume};
}

}  // namespace envtune::cli
