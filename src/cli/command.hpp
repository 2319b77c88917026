#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace envtune::cli {

class Arguments;

enum class ExitCode { done = 0, found = 1, usage = 2, baseline = 3, internal = 4, undecided = 5 };

struct Option {
  std::string_view name;   ///< Without dashes.
  std::string_view value;  ///< Such as FILE; empty for a flag.
  std::string_view help;
  char letter = 0;
  std::vector<std::string> choices;  ///< The values that completion offers.

  /// Whether `word` names this option, so that the next word is its value.
  [[nodiscard]] bool awaits_value_after(const std::string& word) const {
    return !value.empty() && (word == "--" + std::string(name) || word == std::string{'-', letter});
  }
};

struct Example {
  std::string_view purpose;
  std::string_view line;
};

/// Everything that parsing, help, the man page and completion know about a command.
struct Command {
  std::string_view name;
  std::string_view usage;     ///< What follows the name: "SETTING... -- COMMAND".
  std::string_view question;  ///< The one that it answers; empty keeps it out of the overview.
  std::string_view details;
  std::vector<Option> options;  ///< Besides common_options().
  std::vector<Example> examples;
  bool takes_program = false;  ///< The words after "--" are a command to start.
  ExitCode (*run)(const Arguments&) = nullptr;
};

}  // namespace envtune::cli
