#pragma once

#include "cli/runs/session.hpp"

namespace envtune::cli {

/// Throws UsageError for what show_results would refuse only after the launches are spent.
void require_showable(const Options& options, const OutputOptions& output, bool as_json);

/// Prints a run's result and writes its files. Returns the exit code, which --fail-if and --max-loss decide.
/// `on_stderr` are the remarks that went there during the launches.
ExitCode show_results(const JudgedRun& judged, const OutputOptions& output, const Session& session,
                      const Notes& on_stderr = {});

}  // namespace envtune::cli
