#pragma once

#include "report/result_words.hpp"
#include "run/run.hpp"

// The reasons for verdicts, in words. All of it is safe on a terminal. What a program printed follows on
// lines of its own.
namespace envtune {

/// "it exited with status 3".
std::string cause_of(const Failure& failure);

/// The cause, and the program's last output.
std::string describe(const Failure& failure);

/// The largest gain and the largest loss that were shown: "time 2.00× faster, but memory 30.0% higher".
std::string main_effects_of(const CandidateVerdict& candidate);

std::string reason_of(const CandidateVerdict& candidate);
std::string reason_of(const Tuning& tuning);
std::string reason_of(const Culprit& culprit);

/// "A=1 B=2 (about 1.4× faster)".
std::string describe(const Estimate& estimate, const MetricVerdict& objective);

/// The error for a run that its baseline's failure has ended, with the next step.
std::string baseline_message(const Run& run, const Failure& failure);

std::string describe(const note::MissedRequirement& missed);

/// How large an effect the open intervals leave room for, as a fraction. Returns nullopt while that is so
/// large that it says nothing.
std::optional<double> largest_possible_effect(const CandidateVerdict& candidate);

}  // namespace envtune
