#pragma once

#include "run/run.hpp"

namespace envtune {

/// Something that a recheck finds otherwise than the earlier run did.
struct Change {
  enum class Kind { driver, device, library, file, variable, machine, folder, envtune };

  Kind kind{};
  std::string name;
  /// Absent for what was or is not there. Equal where the run files hold no more than that the two differ.
  std::optional<std::string> then;
  std::optional<std::string> now;
};
constexpr auto names_of(Change::Kind /*tag*/) {
  return std::array{"driver", "device", "library", "file", "variable", "machine", "folder", "envtune"};
}

/// In place of a variable's value that no run file holds.
constexpr std::string_view unrecorded_value = "[hidden]";

/// In the order of their kinds. `run` must be a recheck.
std::vector<Change> changes_since_earlier(const Run& run);

}  // namespace envtune
