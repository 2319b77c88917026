#pragma once

#include "run/run.hpp"

namespace envtune {

/// What a recheck keeps of a finished try, sweep or tune.
EarlierRun as_earlier_run(const JudgedRun& judged);

/// The objective under which a try judges what that run did.
std::optional<Objective> objective_to_recheck(const JudgedRun& judged);

}  // namespace envtune
