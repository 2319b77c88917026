#include <fmt/format.h>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/runs/run_files.hpp"
#include "environment/credentials.hpp"
#include "errors.hpp"
#include "report/phrases.hpp"
#include "report/summary.hpp"
#include "run/run_file.hpp"
#include "strategy/replay.hpp"
#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

constexpr std::size_t most_runs_shown = 20;

struct ListedRun {
  std::filesystem::path path;
  std::string started;
  Options options;
  bool complete = false;
  std::string answer;
};

// To judge an unfinished run would take all of its launches.
ListedRun listed(RunOutline outline) {
  auto& run = outline.run;
  ListedRun entry{run.path, run.segments.front().started, run.options, run.conclusion.has_value()};
  entry.answer = entry.complete ? summary_of(judge(std::move(run))).answer
                                : fmt::format("Not finished, after {}.",
                                              count_of(outline.launches, "launch", "launches"));
  return entry;
}

std::vector<ListedRun> listed_runs() {
  std::vector<ListedRun> runs;
  for (const auto& path : saved_runs()) {
    try {
      runs.push_back(listed(read_outline(path)));
    } catch (const UsageError& error) {
      note(fmt::format("Left out: {}", error.what()));
    }
  }
  std::ranges::stable_sort(runs, std::greater{}, &ListedRun::started);
  return runs;
}

Json listed_json(const ListedRun& run) {
  return {{"run", run.path.string()},        {"time", run.started},
          {"mode", run.options.mode},        {"command", without_credentials(run.options.program.words)},
          {"complete", run.complete},        {"answer", run.answer},
          {"made_by", run.options.command()}};
}

std::string runs_text(std::span<const ListedRun> runs, std::size_t most, const Style& style) {
  constexpr std::size_t longest_command = 120;
  if (runs.empty())
    return style.wrap("There is no saved run yet. try, sweep, tune, compare and bisect each save one.");
  Table table{.header = {"Started (UTC)", "Run", "Program, answer and file"}};
  for (const auto& run : runs.first(std::min(most, runs.size()))) {
    auto minute = run.started.substr(0, run.started.rfind(':'));
    std::ranges::replace(minute, 'T', ' ');
    table.rows.push_back({printable(minute), printable(run.options.command()),
                          fmt::format("{}\n{}\n{}", shorten(command_of(run.options.program), longest_command),
                                      run.answer, style.paint(Tone::dim, shell_word(run.path.string())))});
  }
  const auto older = runs.size() - table.rows.size();
  const Table steps{.rows = {{"envtune report FILE", "shows it as a page"},
                             {"envtune recheck FILE", "measures a finished one again"},
                             {"envtune resume FILE", "carries on with an unfinished one"}},
                    .indent = 2};
  return table.render(style) +
         (older > 0 ? style.wrap(fmt::format("--all also shows {}.", count_of(older, "older run"))) : "") +
         style.section("With one of these files", steps.render(style));
}

ExitCode list_runs(const Arguments& arguments) {
  std::ignore = arguments.words(0);
  const auto runs = listed_runs();
  if (arguments.has("json")) {
    print_json({{"runs", array_of(runs, listed_json)}});
  } else {
    print(runs_text(runs, arguments.has("all") ? SIZE_MAX : most_runs_shown, output_style()));
  }
  return ExitCode::done;
}

}  // namespace

Command runs_command() {
  return {
      .name = "runs",
      .question = "Which runs are saved?",
      .details =
          "Lists the runs in the state folder, and those that were saved elsewhere with --out, newest first.",
      .options = {{"all", "", "Show all of them, as --json does, and not only the latest 20"}},
      .examples = {{"The latest runs and their answers", "envtune runs"},
                   {"All of them, for a script", "envtune runs --json"}},
      .run = list_runs};
}

}  // namespace envtune::cli
