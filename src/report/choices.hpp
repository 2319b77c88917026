#pragma once

#include "report/guidance.hpp"

// What adopting some settings gains and costs.
namespace envtune {

/// `to_set` is all that a shell needs for it.
Guidance::Choice choice_of(const CandidateVerdict& outcome, const Settings& to_set, const Run& run);

/// For settings whose gain on that metric is not confirmed. It has no lines to paste.
Guidance::Choice estimated_choice(const Variation& variation, MetricVerdict metric, const Notes& cautions,
                                  const Run& run);

/// What the bad side of a bisection gains once the causes of its slowdown are undone.
Guidance::Choice undoing_slowdown(const Bisection& bisection);

/// Whether it tells what a setting costs or risks, and not how far to trust the figures.
bool is_catch(const Note& note);

}  // namespace envtune
