#pragma once

#include "run/run.hpp"

// What a report takes from the installed catalogue, since a run file does not hold it.
namespace envtune {

/// A sentence for each setting of which the catalogue knows a drawback.
std::vector<std::string> catches_of(const Settings& settings);

bool ran_in_scheduler_job(const Segment& segment);

}  // namespace envtune
