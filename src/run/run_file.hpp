#pragma once

#include "run/journal.hpp"

// A journal on disk. While its Journal lives, no other process can write the file.
namespace envtune {

struct SavedRun {
  Run run;
  std::uint64_t size = 0;  ///< Of the file's whole lines, in bytes.
};

/// Throws UsageError when the file is not a run's, or is damaged or newer.
SavedRun read_run(const std::filesystem::path& path);

/// From the header alone. Returns nullopt when that cannot be read.
std::optional<Options> read_options_of(const std::filesystem::path& path);

/// A run of which only the first launches are parsed, since the others take most of the time.
struct RunOutline {
  Run run;
  std::size_t launches = 0;
};

/// Throws as read_run does.
RunOutline read_outline(const std::filesystem::path& path);

/// Whether its last line is a conclusion. Parses nothing.
bool is_finished(const std::filesystem::path& path);

/// False where `path` is absent, or a kill left it without even a whole header.
bool holds_anything(const std::filesystem::path& path);

/// Starts the file `run.path`, which must not hold anything.
Journal create_run_file(Run run);

/// Reads the file again only if it has grown since, or ends in a torn line.
Journal reopen_run_file(SavedRun saved);

}  // namespace envtune
