#pragma once

#include "cli/command.hpp"
#include "run/run.hpp"

// --fail-if and --max-loss, before a run and after it.
namespace envtune::cli {

/// Throws NothingToMeasure when the run's limits could never show one of those verdicts.
void require_limits_to_show(const std::vector<Verdict>& fail_if, const Run& run);

/// Warns of a gate that could never pass. It can still fail, so the run goes on.
void warn_of_undecidable_gate(const Run& run);

/// `verdicts` are those of the run's summary. Says on stderr when a limit left --fail-if nothing to go by.
ExitCode exit_code_of(const JudgedRun& judged, const std::vector<Verdict>& verdicts,
                      const std::vector<Verdict>& fail_if);

}  // namespace envtune::cli
