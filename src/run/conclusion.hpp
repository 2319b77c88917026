#pragma once

#include "run/bisection.hpp"
#include "run/metric_verdict.hpp"
#include "run/note.hpp"
#include "run/variation.hpp"
#include "run/verdict.hpp"

namespace envtune {

/// The reason for a verdict that follows from the metrics.
struct ByMetrics {
  double margin = 0;
  bool too_few_digits = false;  ///< The program prints too few for more runs to help.
  Notes no_effect_causes;
};

struct CandidateVerdict {
  Variation variation;
  Verdict verdict = Verdict::inconclusive;
  std::variant<std::string, Failure, ResultChange, ByMetrics, note::OneTimeWork, note::FigureMissing,
               note::MissedRequirement>
      reason;
  std::size_t rounds = 0;
  bool checked = false;  ///< Its result was compared with the baseline's.
  std::optional<FailureKind> failure;
  std::vector<MetricVerdict> metrics;  ///< The objective first.
  Notes notes;

  [[nodiscard]] bool has_effect() const {
    return verdict == Verdict::better || verdict == Verdict::worse || verdict == Verdict::mixed;
  }
};

/// A result that the baseline always gave then, and never gives now.
struct ChangedResult {
  CheckedResult what;
  Difference difference;  ///< Empty for a file.
};

/// The baseline of a recheck, now against then.
struct BaselineVerdict {
  std::size_t launches = 0;
  std::vector<MetricVerdict> metrics;             ///< The objective first. Their `baseline` is then.
  std::optional<note::MissedRequirement> missed;  ///< One that it met then.
  std::optional<ChangedResult> changed_result;
};

/// What try and sweep find.
struct Comparison {
  std::vector<CandidateVerdict> candidates;  ///< One for each of the plan's.
  std::optional<BaselineVerdict> baseline;
};

/// A setting of tune's answer.
struct KeptSetting {
  Setting setting;
  double share = 0;  ///< Of the gain, from 0 to 1, as the model estimates it.
};

/// The model's best gain after that many launches.
struct TuningStep {
  std::size_t launches = 0;
  double gain = 1;
};

/// The best variation so far, with the gain that the model expects of it.
struct Estimate {
  Variation variation;
  double gain = 1;
};

/// How the search ended.
struct SearchEnd {
  enum class Kind {
    not_started,
    confirmed,
    exhausted,
    out_of_launches,
    may_change_result,
    numerics_unchecked,
    no_gain,
    stalls,
    unconfirmed,
    misses_requirements  ///< The baseline does, and nothing was found that meets them.
  };

  Kind kind = Kind::not_started;
  Estimate best;
  double margin = 0;
  std::optional<ResultChange> change;
};
constexpr auto names_of(SearchEnd::Kind /*tag*/) {
  return std::array{"not-started",        "confirmed", "exhausted", "out-of-launches", "may-change-result",
                    "numerics-unchecked", "no-gain",   "stalls",    "unconfirmed",     "misses-requirements"};
}

/// Only many launches together showed that the result differs.
struct NoSingleIncident {};

/// What tune rules out, for a failure or a changed result.
struct Culprit {
  Variation variation;
  std::variant<std::string, Incident, NoSingleIncident> reason;
  Verdict verdict = Verdict::failed;  ///< Or changes_result, or worse when it was cut short.
};

/// What tune finds.
struct Tuning {
  std::vector<KeptSetting> best;  ///< Empty when the defaults win.
  Variation unconfirmed;          ///< The search's best, when the run ended before it was confirmed.
  bool settled = false;           ///< Whether the run reached an answer, and was not just out of launches.
  std::size_t rounds = 0;         ///< The whole rounds of confirmation.
  MetricVerdict objective;        ///< From those rounds.
  std::variant<std::string, SearchEnd> reason;
  bool checked = false;
  std::vector<Culprit> culprits;
  std::vector<TuningStep> progress;
  Notes notes;
  std::vector<MetricVerdict> metrics;  ///< Of the answer, from the confirming rounds. The objective first.

  [[nodiscard]] bool knows_shares() const {
    return !best.empty() && find_note<note::SharesUnknown>(notes) == nullptr;
  }

  /// Version 1.0.0 stored the objective alone.
  [[nodiscard]] std::vector<MetricVerdict> answer_metrics() const {
    return metrics.empty() && !best.empty() ? std::vector{objective} : metrics;
  }
};

/// The answer of a run, finished or not.
struct Conclusion {
  std::optional<std::string> objective;
  std::variant<Comparison, Tuning, Bisection> findings;
};

}  // namespace envtune
