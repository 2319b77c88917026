#include <fmt/format.h>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/runs/bisect_sides.hpp"
#include "cli/runs/gates.hpp"
#include "cli/runs/launch_options.hpp"
#include "cli/runs/output_files.hpp"
#include "cli/runs/program.hpp"
#include "cli/runs/progress_line.hpp"
#include "cli/runs/results.hpp"
#include "cli/runs/run_files.hpp"
#include "cli/runs/run_options.hpp"
#include "cli/runs/same_run.hpp"
#include "cli/runs/session.hpp"
#include "cli/runs/setting_words.hpp"
#include "devices/observe.hpp"
#include "doctor/doctor.hpp"
#include "doctor/output.hpp"
#include "errors.hpp"
#include "execute/meters.hpp"
#include "os/file_system.hpp"
#include "os/interrupts.hpp"
#include "os/open_file.hpp"
#include "report/phrases.hpp"
#include "report/run_json.hpp"
#include "report/run_text.hpp"
#include "run/run_file.hpp"
#include "strategy/engine.hpp"
#include "strategy/plan/planner.hpp"
#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

void require_something_to_do(const Options& options, bool has_only_parameters) {
  if (options.program.words.empty()) {
    auto line = options.invocation;
    std::erase(line, "--");
    throw UsageError(
        fmt::format("name the program to measure after --, or the built-in benchmark:\nenvtune {} -- bench",
                    shell_line(line)));
  }
  if (options.given.empty() && !options.program.parameters.empty() &&
      (has_only_parameters || options.mode == Mode::try_settings))
    throw UsageError(
        "each --param has one value, which is the baseline's. Give more, as in batch=32,64,128.");
  if (options.given.empty() && options.mode == Mode::try_settings && !options.compares_files()) {
    throw UsageError(
        "try needs a setting, as in: envtune try NAME=VALUE -- COMMAND. To have envtune choose, use sweep or "
        "tune.");
  }
  if (options.trace_chooses() && options.shard)
    throw UsageError(
        "--shard needs explicit settings, or --params-only, so that every shard has the same list.");
}

void require_usable_files(const std::optional<std::filesystem::path>& out, const OutputOptions& output) {
  if (out && has_report_extension(*out)) {
    throw UsageError(fmt::format(
        "--out names the run file, which is JSON Lines, as in run.jsonl. For a report, write: --html {}",
        shell_word(out->filename().string())));
  }
  if (out && !os::is_stream(*out) && !os::is_present(os::full_path(*out).parent_path())) {
    throw UsageError(fmt::format("the folder of '{}' is missing. Create it, or name another with --out.",
                                 printable(out->string())));
  }
  std::vector<std::pair<std::string_view, std::filesystem::path>> earlier;
  for (const auto& [option, file] :
       {std::pair{"--html", output.html}, {"--out", out}, {"--save", output.save}}) {
    if (!file) continue;
    for (const auto& [other, its_file] : earlier) {
      if (os::is_same_place(*file, its_file))
        throw UsageError(fmt::format("{} and {} name the same file. Give each its own.", other, option));
    }
    earlier.emplace_back(option, *file);
  }
}

void require_suite_metric(const Options& options, const SuiteRequest& request) {
  if (!options.objective || options.objective->pattern) return;
  std::vector<std::string> names;
  for (const auto workload : request.workloads) {
    for (const auto& metric : metrics_of(workload)) names.emplace_back(metric.name);
  }
  std::ranges::copy(builtin_metric_names(), std::back_inserter(names));
  if (has(names, options.objective->name)) return;
  throw UsageError(fmt::format("bench has no metric '{}' here. Choose from {}.",
                               printable(options.objective->name), join_words(names)));
}

void choose_program(Options& options, const Catalogue& catalogue, const Environment& baseline) {
  const auto& words = options.program.words;
  require_startable(options.program, baseline);
  options.program.files = digest_program_files(options.program, baseline);
  if (words.front() != suite_word) return apply_known_program(options, catalogue, baseline);
  const auto request = parse_suite_arguments(std::span(words).subspan(1));
  require_suite_metric(options, request);
  options.program.suite = choose_suite(request, baseline);
  note(fmt::format("Using {}. {}", subject_of(options.program), options.program.suite->reason));
}

// Of a bisection's differences, only the cause is worth a word.
void warn_of_given(const Options& options, const Catalogue& catalogue, const Environment& baseline) {
  if (options.mode == Mode::bisect) return;
  for (const auto& finding : check_settings(variables_among(options.given), baseline, catalogue))
    warn(describe(finding));
}

void take_earlier_answer(Options& options, Session& session) {
  for (const auto& setting : options.output.save ? read_saved_answer(*options.output.save) : Settings()) {
    if (session.baseline.get(setting.name) == setting.value)
      options.earlier_answer.push_back(session.credentials.hide(setting));
  }
}

void make_plan(Run& run, const Catalogue& catalogue, const Session& session) {
  const auto& baseline = session.baseline;
  const auto& devices = run.segments.emplace_back(current_segment(run, catalogue, baseline)).devices;
  Planner planner(run.options, catalogue, baseline, devices, observe_again);
  run.plan = run.earlier ? planner.plan_for(run.earlier->winners) : planner.plan_given();
  if (session.sides) run.plan.left_out = session.sides->kept;
  if (session.sides || run.earlier)
    run.plan.hiding_every_gpu = check_masks(run.options, catalogue, baseline, devices);
  require_limits_to_show(run.options.output.fail_if, run);
  warn_of_undecidable_gate(run);
  for (const auto& warning : planner.warnings(run.plan)) ProgressLine().warning(warning);
}

}  // namespace

void take_settings(const Arguments& arguments, const Catalogue& catalogue, Options& options,
                   Session& session) {
  for (const auto& setting : read_settings(arguments, catalogue, session.baseline))
    options.given.push_back(session.credentials.hide(setting));
  options.adds_traced_settings = options.given.empty() && options.mode != Mode::try_settings &&
                                 arguments.has("param") && !arguments.has("params-only");
  std::ranges::copy(parameter_values(arguments), std::back_inserter(options.given));
  if (options.explore && !options.trace_chooses())
    throw UsageError(
        "--explore adds to the settings that tune chooses by itself. Leave out your own, or it.");
}

ExitCode start_run(Mode mode, const Arguments& arguments, TakeSettings* take) {
  auto session = new_session(arguments);
  const auto catalogue = catalogue_of(arguments);
  Run run{.path = arguments.path("out").value_or("")};
  auto& options = run.options = read_options(mode, arguments);
  session.credentials.learn(arguments.as_typed());
  session.credentials.learn(words_and_their_parts(options.program));
  take(arguments, catalogue, options, session);
  require_something_to_do(options, arguments.has("params-only"));
  return begin_run(std::move(run), arguments, catalogue, std::move(session));
}

ExitCode begin_run(Run run, const Arguments& arguments, const Catalogue& catalogue, Session session) {
  auto& options = run.options;
  const auto& baseline = session.baseline;
  const auto out = run.path.empty() ? std::nullopt : std::optional(std::exchange(run.path, {}));
  require_showable(options, options.output, session.as_json);
  require_usable_files(out, options.output);
  if (!run.earlier && !arguments.has("input") && options.program.words.front() != suite_word) {
    take_standard_input(options.program);
    session.watches_stdin = !options.program.input;
  }

  if (arguments.has("resume") && !arguments.has("dry-run")) {
    const auto earlier = out ? out : find_same_run(options);
    if (earlier && holds_anything(*earlier)) return resume_run(*earlier, arguments, session, &options);
  }
  choose_program(options, catalogue,
                 options.mode == Mode::bisect ? where_found(options.program, *session.sides) : baseline);
  take_earlier_answer(options, session);
  warn_of_given(options, catalogue, baseline);
  make_plan(run, catalogue, session);
  if (arguments.has("dry-run")) {
    const auto plan = plan_of(run, catalogue, session);
    session.as_json ? print_json(plan_json(options, plan)) : print(plan_text(options, plan, output_style()));
    return ExitCode::done;
  }
  os::catch_interrupts();
  run.path = out ? *out : new_run_path(options.command());
  auto journal = create_run_file(run);
  if (out) remember_run(*out);
  return complete_run(std::move(journal), catalogue, options.output, session);
}

}  // namespace envtune::cli
