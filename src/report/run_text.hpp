#pragma once

#include <string>

#include "report/summary.hpp"
#include "strategy/strategy.hpp"
#include "text/layout.hpp"

namespace envtune {

/// A run's result for the terminal. It does not repeat the remarks that are `shown` there already.
std::string run_text(const JudgedRun& judged, const Style& style, const Notes& shown = {});

/// "round 4, 2 of 3 decided".
std::string describe(const Progress& progress);

/// What --dry-run shows.
std::string plan_text(const Options& options, const Plan& plan, const Style& style);

// The parts of run_text that have files of their own.

/// What must be read before the figures: a hidden device, and the settings to avoid.
std::string alerts_text(const JudgedRun& judged, const Summary& summary, const Style& style);

/// The lines to paste, and the next command to run.
std::string guidance_text(const JudgedRun& judged, const Summary& summary, const Style& style);

/// The candidates of a try or a sweep: one table when one metric is judged, else a table each.
std::string comparison_text(const JudgedRun& judged, const Style& style);

/// tune's answer in detail, for the terminal.
std::string tuning_text(const Tuning& tuning, const Style& style);

/// bisect's symptom, causes, advice and evidence.
std::string bisection_text(const Bisection& bisection, const JudgedRun& judged, const Style& style);

/// What --dry-run shows of a bisection's two sides.
std::string differences_text(const Options& options, const Style& style);

}  // namespace envtune
