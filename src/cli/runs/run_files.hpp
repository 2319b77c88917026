#pragma once

#include <filesystem>
#include <optional>

#include "run/options.hpp"

namespace envtune::cli {

/// A fresh name in the state folder, which is created.
std::filesystem::path new_run_path(std::string_view command);

/// Lets saved_runs() find a run that is kept elsewhere. Never fails.
void remember_run(const std::filesystem::path& path);

/// The runs in the state folder, and those that it knows of elsewhere, the latest first.
std::vector<std::filesystem::path> saved_runs();

/// Throws UsageError when there is none.
std::filesystem::path latest_run();

/// The time now, in UTC, as in 2026-01-31T14:05:09Z.
std::string timestamp();

}  // namespace envtune::cli
