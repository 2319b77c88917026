#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "catalogue/severity.hpp"
#include "devices/inventory.hpp"
#include "doctor/check_list.hpp"
#include "environment/setting.hpp"
#include "environment/shell.hpp"
#include "environment/syntax.hpp"

namespace envtune {

#define ENVTUNE_KINDS(function, ...) __VA_ARGS__,
enum class Check { ENVTUNE_CHECKS(ENVTUNE_KINDS) };
const std::vector<std::string>& names_of(Check /*tag*/);  ///< With hyphens: "dead-variable".

/// What to do. Any part may be missing.
struct Fix {
  std::string advice;
  std::vector<std::string> commands;  ///< To paste before the settings.
  Settings settings;

  static Fix unset(const std::string& name, const std::string& advice = {}) {
    return {advice, {}, {Setting{name}}};
  }
};

struct FileLine {
  std::string file;
  std::size_t line = 0;

  auto operator<=>(const FileLine&) const = default;
};

/// All of its text but `variables` is safe on a terminal.
struct Finding {
  Check check = Check::value;
  Severity severity = Severity::warning;
  std::vector<std::string> variables;  ///< The one at fault comes first.
  std::string message;
  Fix fix;
  std::vector<std::string> evidence;  ///< Lines that another program printed.

  // Checks leave these to doctor/locate.hpp.
  std::vector<FileLine> lines;
  std::vector<std::string> parts;     ///< The services or the like that it is about, in a file with several.
  std::vector<std::string> to_paste;  ///< The fix's commands and settings, in `syntax`.
  Syntax syntax = Syntax::sh;

  static Finding error(Check check, std::vector<std::string> variables, std::string message, Fix fix = {});
  static Finding warning(Check check, std::vector<std::string> variables, std::string message, Fix fix = {});
  static Finding note(Check check, std::vector<std::string> variables, std::string message, Fix fix = {});
};

using Findings = std::vector<Finding>;

struct Diagnosis {
  /// A line of the summary.
  struct Area {
    std::string name;
    std::string summary;
  };

  /// What one environment has. A file may hold several.
  struct Part {
    std::string name;  ///< Empty for the only one.
    Settings catalogued;
    std::optional<Inventory> inventory;
    bool is_mask_known = true;  ///< Else only running could tell which devices are visible.
  };

  std::vector<Area> checked;
  std::vector<Part> parts;
  Findings findings;             ///< Once all checks have run, the most severe first.
  Syntax syntax = Syntax::sh;    ///< The one that fixes are written in.
  bool fixes_are_edits = false;  ///< They go into the file that was checked.

  void add(Finding finding) { findings.push_back(std::move(finding)); }
  [[nodiscard]] std::size_t count(Severity severity) const;
  [[nodiscard]] bool has_problems() const { return count(Severity::note) < findings.size(); }
};

}  // namespace envtune
