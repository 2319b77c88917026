#pragma once

#include "catalogue/catalogue.hpp"
#include "cli/arguments.hpp"
#include "environment/credentials.hpp"
#include "run/journal.hpp"
#include "strategy/bisect/sides.hpp"

// One segment of a run, from the command line to the result.
namespace envtune::cli {

/// What a segment needs that no run file holds.
struct Session {
  Environment baseline;
  Credentials credentials;
  bool as_json = false;
  bool watches_stdin = false;          ///< The user has not said what the program is to read.
  std::optional<bisect::Sides> sides;  ///< Of bisect and compare, whose baseline is the good one.
};

/// In the caller's environment.
Session new_session(const Arguments& arguments);

/// Gives `options` the settings to measure, and may give the session another baseline.
using TakeSettings = void(const Arguments& arguments, const Catalogue& catalogue, Options& options,
                          Session& session);

/// Those that are typed.
TakeSettings take_settings;

ExitCode start_run(Mode mode, const Arguments& arguments, TakeSettings* take = take_settings);

/// Plans and makes `run`, which has its options, and its path if --out names one.
ExitCode begin_run(Run run, const Arguments& arguments, const Catalogue& catalogue, Session session);

/// Throws UsageError, ending in `next_step`, when a setting holds a credential that the session does not
/// know.
void require_revealed(const Options& options, const Session& session, std::string_view next_step);

/// Carries on with a run file, or prints it again if it is complete. Throws UsageError when the run was
/// made with other variables, devices or drivers, or is not the one that `expected` asks for.
ExitCode resume_run(const std::filesystem::path& path, const Arguments& arguments, Session session,
                    const Options* expected = nullptr);

/// Makes the launches that remain, and shows the result, also after an interruption.
ExitCode complete_run(Journal journal, const Catalogue& catalogue, const OutputOptions& output,
                      const Session& session);

/// For --dry-run: the plan, after the one traced launch that it may need.
Plan plan_of(Run run, const Catalogue& catalogue, const Session& session);

/// This machine, its devices and what the run may record of this environment, now.
Segment current_segment(const Run& run, const Catalogue& catalogue, const Environment& baseline);

}  // namespace envtune::cli
