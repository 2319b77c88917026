#include "cli/runs/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/runs/device_locks.hpp"
#include "cli/runs/gates.hpp"
#include "cli/runs/program.hpp"
#include "cli/runs/progress_line.hpp"
#include "cli/runs/results.hpp"
#include "cli/runs/run_files.hpp"
#include "devices/observe.hpp"
#include "errors.hpp"
#include "execute/process_executor.hpp"
#include "os/file_system.hpp"
#include "os/open_file.hpp"
#include "report/reasons.hpp"
#include "run/baseline_change.hpp"
#include "run/metrics.hpp"
#include "strategy/bisect/disclosure.hpp"
#include "strategy/engine.hpp"
#include "strategy/replay.hpp"

namespace envtune::cli {
namespace {

enum class Extent { plan_only, whole_run };

void launch(Journal& journal, const Catalogue& catalogue, const Session& session, Extent extent) {
  const auto& run = journal.run();
  const auto locks = lock_devices(run.segments.back().devices, catalogue, os::current_environment());
  ProgressLine progress;
  ProcessExecutor::Hooks hooks;
  if (run.options.output.show_output)
    hooks.echo = [&](os::Stream, std::string_view chunk) { progress.output(chunk); };
  if (session.watches_stdin) hooks.before_launch = [] { require_silent_input(); };
  hooks.advise = [&](const Note& advice) { progress.remark(advice); };
  ProcessExecutor executor(run, session.baseline, session.sides ? session.sides->bad : Environment(),
                           session.credentials, hooks);
  Engine engine(journal, executor, progress);
  Planner planner(run.options, catalogue, session.baseline, run.segments.back().devices, observe_again);
  try {
    const bool trace_chooses = run.options.trace_chooses() && !run.trace;
    engine.trace(planner);
    if (extent == Extent::plan_only) return;
    if (trace_chooses) require_limits_to_show(run.options.output.fail_if, run);
    for (const auto& warning : trace_chooses ? planner.warnings(run.plan) : Notes())
      progress.warning(warning);
    engine.complete([&](Conclusion& conclusion) {
      if (auto* bisection = std::get_if<Bisection>(&conclusion.findings))
        bisect::explain_causes(*bisection, *session.sides, catalogue, session.credentials);
    });
  } catch (const BaselineFailure& error) {
    throw BaselineError(baseline_message(run, error.failure));
  }
  os::remove_folder(cache_folder(run));
}

// A file without a measurement would only stand in the way of the corrected command.
void discard(const Run& run) {
  if (os::is_file(run.path)) os::remove_file(run.path);
  os::remove_folder(cache_folder(run));
}

}  // namespace

Session new_session(const Arguments& arguments) {
  Session session{.baseline = os::current_environment(), .as_json = arguments.has("json")};
  session.credentials = Credentials(session.baseline);
  return session;
}

void require_revealed(const Options& options, const Session& session, std::string_view next_step) {
  const auto settings = session.credentials.reveal(options.given);
  if (const auto hidden = std::ranges::find_if(settings, is_hidden); hidden != settings.end()) {
    throw UsageError(fmt::format("the value of {} holds a credential, which is never stored. {}",
                                 hidden->name, next_step));
  }
}

Segment current_segment(const Run& run, const Catalogue& catalogue, const Environment& baseline) {
  Segment segment{.started = timestamp(),
                  .version = ENVTUNE_VERSION,
                  .machine = os::this_machine(),
                  .devices = observe(baseline)};
  segment.other_names.emplace();
  for (const auto& [name, value] : baseline.variables) {
    const bool is_tested =
        has_name(run.options.given, name) || (run.earlier && has(run.earlier->tested, name));
    const bool is_left_in_file = has(run.options.left_in_file, name);
    if (catalogue.find(name) != nullptr && !is_left_in_file) {
      segment.variables.push_back({name, value});
    } else if (is_tested || (is_left_in_file && !holds_credential({name, value}))) {
      segment.fingerprints.push_back({name, fingerprint_of(value)});
    } else {
      segment.other_names->push_back(fingerprint_of(name));
    }
  }
  hide_credentials(segment);
  return segment;
}

Plan plan_of(Run run, const Catalogue& catalogue, const Session& session) {
  if (!run.options.trace_chooses()) return run.plan;
  note("Launching the program once, to see which variables it reads.");
  Journal unsaved(std::move(run), [](std::string_view) {});
  launch(unsaved, catalogue, session, Extent::plan_only);
  return unsaved.run().plan;
}

ExitCode complete_run(Journal journal, const Catalogue& catalogue, const OutputOptions& output,
                      const Session& session) {
  const auto& launches = journal.run().launches;
  const auto* chooser_at_start = figure_chooser(launches);
  const auto show = [&] {
    const auto* chooser = figure_chooser(launches);
    const auto remarks =
        chooser != chooser_at_start ? notes_on_figures(journal.run().options, *chooser) : Notes();
    return show_results(judge(std::move(journal).release()), output, session, remarks);
  };
  try {
    // Another process may have finished it just before this one took the lock.
    if (!journal.run().conclusion) launch(journal, catalogue, session, Extent::whole_run);
  } catch (const Interrupted& stop) {
    show();
    return static_cast<ExitCode>(stop.exit_status);
  } catch (const BaselineError&) {
    if (std::ranges::all_of(launches, [](const Launch& launch) { return launch.failure.has_value(); }))
      discard(journal.run());
    throw;
  } catch (const NothingToMeasure&) {
    discard(journal.run());
    throw;
  } catch (const UsageError&) {
    if (launches.empty()) discard(journal.run());
    throw;
  }
  return show();
}

}  // namespace envtune::cli
