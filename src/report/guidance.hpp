#pragma once

#include "report/summary.hpp"

namespace envtune {

/// What a reader is to do after a run, and why. Every form of report starts with it. Its text is safe on a
/// terminal.
struct Guidance {
  enum class Kind { use, choose, unconfirmed, undecided, keep, repair };

  struct Step {
    std::string sentence;
    std::vector<std::string> lines;  ///< To paste; may be empty.
    bool starts_run = false;         ///< The lines work only in the program's folder.
  };
  /// How one metric moves.
  struct Effect {
    std::string metric;
    std::string values;  ///< "100 ms → 50 ms"; may be empty.
    std::string change;  ///< "2.00× faster".
  };
  /// Settings that the reader may adopt.
  struct Choice {
    Variation variation;
    std::vector<Effect> gains;  ///< The largest first, as are the costs.
    std::vector<Effect> costs;
    std::vector<std::string> requirements_met;
    std::vector<std::string> catches;  ///< What else it costs or risks.
    std::string without_cost;          ///< What stands in place of the costs where none was measured.
    std::vector<std::string> variable_lines;
    std::vector<std::string> command_lines;  ///< With its parameters filled in.
  };

  Kind kind = Kind::keep;
  std::vector<Choice> choices;  ///< One, unless the reader is to choose.
  std::vector<std::string> certainty;
  std::vector<Step> steps;
  std::vector<std::string> runners_up;  ///< "A=1 (time 1.20× faster)".
};
constexpr auto names_of(Guidance::Kind /*tag*/) {
  return std::array{"use", "choose", "unconfirmed", "undecided", "keep", "repair"};
}

Guidance guidance_of(const JudgedRun& judged, const Summary& summary);

/// "Use this", "Keep things as they are".
std::string_view title_of(Guidance::Kind kind);

/// One sentence that names the settings under which the program went wrong, or empty.
std::string settings_to_avoid(const Summary& summary);

}  // namespace envtune
