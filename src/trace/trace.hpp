#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "environment/environment.hpp"

namespace envtune {

/// What a program and its children did with one variable.
struct TracedVariable {
  std::set<std::string> read_by;    ///< "libcuda.so.1", "python:torch" or a program's name. May be empty.
  bool changed = false;             ///< The program set, altered or unset it.
  bool overwritten = false;         ///< It did so although the launch gave the variable a value.
  bool changed_after_read = false;  ///< It did so too late for a library that had already read it.

  bool operator==(const TracedVariable&) const = default;
};

/// What one launch did with its environment. Holds names, which may be any bytes, and never a value.
struct Trace {
  bool loaded = false;                 ///< False when no process loaded the library, as with a static binary.
  bool truncated = false;              ///< A process used more names than the library can remember.
  bool lost_records = false;           ///< The log could not be written, so anything may be missing.
  double peak_memory = 0;              ///< In bytes, where the launch was metered.
  bool misses_compiled_reads = false;  ///< As on Windows. A name that was not seen read then says nothing.
  bool misses_python_reads = false;    ///< A Python ran without the hook. Only Windows tells.
  std::optional<int> start_error;      ///< Why the debugger could not start the program.
  std::set<std::string> programs;
  std::set<std::filesystem::path> program_files;  ///< Also of those that were not traced.
  std::set<std::filesystem::path> library_files;
  std::map<std::string, TracedVariable, NameOrder> variables;

  /// Null when the program never read or wrote that name.
  [[nodiscard]] const TracedVariable* find(std::string_view name) const;

  /// For a catalogued variable, prefer was_read, which allows for reads that no trace can see.
  [[nodiscard]] bool seen_read(std::string_view name) const;

  /// Shells read $NAME without getenv, so one of them may have read any variable unseen.
  [[nodiscard]] bool ran_shell() const;

  /// The site-packages that its Python took libraries from.
  [[nodiscard]] std::vector<std::filesystem::path> package_folders() const;

  bool operator==(const Trace&) const = default;
};

/// Reads the records that protocol.hpp describes. Skips one that was cut short or is unknown.
Trace read_trace_logs(std::span<const std::filesystem::path> logs, const Environment& launched_with);

}  // namespace envtune
