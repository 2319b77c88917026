#pragma once

#include "report/guidance.hpp"
#include "text/layout.hpp"

// A gate, a recheck and a compare check something that the user has, and look for no setting to adopt. So
// they have an answer and advice of their own. All of it is safe on a terminal.
namespace envtune {

struct CheckWords {
  Guidance::Kind kind = Guidance::Kind::undecided;
  std::string action;  ///< "Keep the old file".
  std::vector<std::string> details;
  std::vector<Guidance::Step> steps;
};

bool is_check(const JudgedRun& judged);

/// Puts the answer of a check in the place of the usual one. Any other run's summary stays as it is.
Summary with_answer_of_check(Summary summary, const JudgedRun& judged);

/// `judged` must be a check.
CheckWords advice_of_check(const JudgedRun& judged);

/// What follows the answer on a terminal. Empty for any other run.
std::string check_text(const JudgedRun& judged, const Style& style);

}  // namespace envtune
