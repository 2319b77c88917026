#pragma once

#include "run/run.hpp"

namespace envtune {

/// What every form of report says of a run, whichever strategy made it. Its text is safe on a terminal.
struct Summary {
  /// Settings under which the program went wrong.
  struct Problem {
    Variation variation;
    std::optional<Verdict> verdict;
    std::string reason;
    std::string in_brief;  ///< "crashes".
  };

  std::string headline;   ///< One short sentence.
  std::string answer;     ///< The same with every effect and cost, for where it stands alone.
  Variation recommended;  ///< Worth copying; may be empty.
  Settings kept;          ///< In force already, and not shown to be better changed.
  Notes cautions;         ///< For whoever copies it.
  std::string why_none;   ///< Why a search recommends nothing.
  std::vector<CandidateVerdict> outcomes;  ///< What was compared with the baseline.
  std::vector<Problem> problems;           ///< Failures first.
  std::vector<Verdict> verdicts;           ///< What --fail-if looks at.
  bool prints_settings = false;            ///< Stdout is for a shell, so the text goes to stderr.
  bool is_answer = false;  ///< The run got far enough for its settings to replace an earlier answer.

  /// What a shell needs, from scratch.
  [[nodiscard]] Settings lines_to_keep() const {
    auto lines = kept;
    lines.insert(lines.end(), recommended.settings.begin(), recommended.settings.end());
    return variables_among(std::move(lines));
  }
};

Summary summary_of(const JudgedRun& judged);

}  // namespace envtune
