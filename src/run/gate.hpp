#pragma once

#include "run/run.hpp"

// What --max-loss makes of a run. docs/reference/gates.md has the rules.
namespace envtune {

/// A gate gets the first that any of its findings has.
enum class GateOutcome { failed, undecided, passed };
constexpr auto names_of(GateOutcome /*tag*/) { return std::array{"failed", "undecided", "passed"}; }

/// How one candidate, or the baseline of a recheck, stands to the gate.
struct GateFinding {
  enum class Cause {
    loss,
    unmeasured,
    verdict,  ///< The candidate is ruled out, or its figures cannot be trusted.
    lacks_figure,
    unconfirmed_failure,
    misses_requirement,  ///< The baseline, which met it then.
    changed_result       ///< The baseline's, since then.
  };

  const CandidateVerdict* candidate = nullptr;  ///< Null for the baseline.
  GateOutcome outcome = GateOutcome::undecided;
  Cause cause = Cause::unmeasured;
  const MetricVerdict* metric = nullptr;  ///< The one that decides a loss.
};

/// It points into the run that it was made of.
struct Gate {
  double max_loss = 0;
  GateOutcome outcome = GateOutcome::passed;  ///< Undecided while the run is unfinished.
  std::vector<GateFinding> findings;          ///< The worst first.
};

/// Returns nullopt for a run without --max-loss.
std::optional<Gate> gate_of(const JudgedRun& judged);

/// By how much more time, or other cost, the same work takes. Half the rate is a loss of 1.
inline double loss_of(double gain) { return 1 / gain - 1; }

}  // namespace envtune
