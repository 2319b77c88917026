#pragma once

#include "run/run.hpp"

namespace envtune::cli {

/// The run that `file` holds or, without one, the latest that has an answer of its own: of this folder, if
/// there is one. Throws UsageError unless it is a finished try, sweep or tune of this system.
JudgedRun run_to_recheck(const std::optional<std::filesystem::path>& file);

}  // namespace envtune::cli
