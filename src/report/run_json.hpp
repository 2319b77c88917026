#pragma once

#include "run/run.hpp"
#include "text/json_fwd.hpp"

namespace envtune {

/// What --json prints for a run, less "format". docs/reference/scripting.md describes it.
Json run_json(const JudgedRun& judged);

/// The same for --dry-run.
Json plan_json(const Options& options, const Plan& plan);

}  // namespace envtune
