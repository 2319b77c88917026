#pragma once

#include <vector>

#include "cli/command.hpp"

namespace envtune::cli {

/// In the order of the overview.
const std::vector<Command>& all_commands();

/// The options that every command takes.
const std::vector<Option>& common_options();

/// The command's own, then the common ones.
std::vector<Option> options_of(const Command& command);

// Each is defined in the file of its name.
Command list_command();
Command explain_command();
Command complete_command();
Command manual_command();
Command devices_command();
Command select_command();
Command doctor_command();
Command bench_command();
Command trace_command();
Command try_command();
Command sweep_command();
Command tune_command();
Command compare_command();
Command bisect_command();
Command runs_command();
Command recheck_command();
Command resume_command();
Command report_command();

}  // namespace envtune::cli
