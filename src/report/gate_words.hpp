#pragma once

#include "run/gate.hpp"

// What --max-loss found, in words. All of it is safe on a terminal.
namespace envtune {

struct GateWords {
  GateOutcome outcome{};
  std::string answer;                 ///< Whether it passed, and why.
  std::vector<std::string> findings;  ///< A sentence for each, where there are several.
  std::string advice;                 ///< May be empty, as may the next.
  std::string command;                ///< That the advice ends in.
};

/// Returns nullopt for a run without --max-loss.
std::optional<GateWords> gate_words(const JudgedRun& judged);

/// "with A=1, time is at most 1.2% worse".
std::string describe(const GateFinding& finding, const JudgedRun& judged);

/// The answer of a compare whose files do not differ.
constexpr std::string_view no_difference_answer =
    "No variable differs between the two files, so there is nothing to compare.";

}  // namespace envtune
