#pragma once

#include "run/run.hpp"
#include "strategy/judge/paired_rounds.hpp"
#include "strategy/judge/result_check.hpp"

namespace envtune {

/// How many share the run's false-alarm rate: a shard shares it with the candidates of every other shard.
std::size_t candidates_in_all_shards(const Run& run);

/// The launches of one candidate so far, and the verdict that they support.
class CandidateEvidence {
 public:
  /// Both must outlive it.
  CandidateEvidence(const Run& run, const Candidate& candidate);

  /// Any launch of this candidate that was not cut short.
  void add(const Launch& launch);

  /// Compares two launches of one round, and decides whether more rounds are needed.
  void pair(const PairedRound& round, const ResultCheck& check);

  [[nodiscard]] std::size_t warmups() const { return warmups_; }
  [[nodiscard]] bool has_failed() const { return failure_.has_value(); }
  [[nodiscard]] bool has_carry_over() const { return rounds_ && rounds_->has_carry_over(); }
  [[nodiscard]] bool wants_launch() const;

  /// Whether it has its --min-runs, and finite intervals.
  [[nodiscard]] bool has_minimum_evidence() const;

  [[nodiscard]] CandidateVerdict verdict(const ResultCheck& check) const;

 private:
  [[nodiscard]] bool is_answered(const ResultCheck& check) const;
  [[nodiscard]] bool needs_verdict() const;
  [[nodiscard]] bool needs_rounds_for_gate() const;
  [[nodiscard]] bool counts(const MetricComparison& metric) const;
  [[nodiscard]] bool any_judged(MetricComparison::State state) const;
  [[nodiscard]] bool has_open_question() const;
  [[nodiscard]] bool is_fit_for_use(const std::vector<MetricVerdict>& metrics) const;
  [[nodiscard]] bool needs_rounds_for_rare_failures() const;
  [[nodiscard]] std::size_t rounds() const { return rounds_ ? rounds_->count() : 0; }
  [[nodiscard]] std::span<const MetricComparison> comparisons() const;
  [[nodiscard]] std::vector<MetricVerdict> metric_verdicts() const;
  [[nodiscard]] Notes missing_figures() const;
  [[nodiscard]] Notes suite_notes() const;
  [[nodiscard]] Notes no_effect_causes() const;

  const Run* run_;
  const Candidate* candidate_;
  std::optional<Failure> failure_;
  std::size_t warmups_ = 0;
  std::vector<const Launch*> measured_;
  std::vector<const Launch*> partners_;  ///< The baseline's, where there are requirements.
  std::optional<PairedRounds> rounds_;
  Seconds time_in_rounds_{};
  std::size_t next_test_ = 0;
  bool answered_ = false;
};

}  // namespace envtune
