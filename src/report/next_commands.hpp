#pragma once

#include "run/run.hpp"

// Whole commands that carry on from a run, to paste in its program's folder.
namespace envtune {

/// The run's own command. A run file is never overwritten, so it names none; merged shards repeat as a whole.
std::string command_to_repeat(const JudgedRun& judged);

/// The run's own command, with that limit on launches in place of its limits.
std::string command_to_measure_longer(const Run& run, std::size_t launches);

/// A try of those settings that launches, judges and checks the program as the run did. With `rounds`, it may
/// take that many.
std::string command_to_try(const Run& run, const Settings& settings, std::optional<std::size_t> rounds);

/// A bisect of the two files that a compare was given.
std::string command_to_bisect(const Options& options);

/// The line that goes to the program's folder, or a comment that names it.
std::string line_to_program_folder(const Program& program);

}  // namespace envtune
