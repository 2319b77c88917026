#pragma once

#include "run/changes.hpp"
#include "text/layout.hpp"

// A recheck in words: then beside now. All of it is safe on a terminal.
namespace envtune {

struct RecheckWords {
  /// One metric of the baseline or of a winner.
  struct Row {
    std::string subject;
    std::string metric;
    std::string then;
    std::string now;
  };

  std::string answer;
  std::vector<Row> rows;
  std::vector<std::string> remarks;  ///< On how to read the rows.
  std::vector<std::string> changes;  ///< Since then. It says so if there are none.
};

/// Returns nullopt unless the run is a recheck.
std::optional<RecheckWords> recheck_words(const JudgedRun& judged);

/// "The driver was 550.54, and is 580.65."
std::string describe(const Change& change);

/// It follows "the baseline's": "result has changed: checksum was '42', and is '43'".
std::string describe(const ChangedResult& changed);

/// Its sections on a terminal. Empty for any other run.
std::string recheck_text(const JudgedRun& judged, const Style& style);

}  // namespace envtune
