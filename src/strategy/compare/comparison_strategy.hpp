#pragma once

#include "strategy/compare/baseline_evidence.hpp"
#include "strategy/compare/candidate_evidence.hpp"
#include "strategy/strategy.hpp"

namespace envtune {

/// The strategy of try and sweep: after the warm-ups, shuffled rounds of the baseline and every
/// candidate whose question is still open. In a recheck, the baseline has a question of its own.
class ComparisonStrategy final : public Strategy {
 public:
  /// `run` must outlive it.
  explicit ComparisonStrategy(const Run& run);

  void record(const Launch& launch) override;
  [[nodiscard]] std::optional<Request> next(const Spent& spent) const override;
  // A program that fails by itself would get its candidates blamed.
  [[nodiscard]] bool repeats_failed_baseline() const override { return false; }
  [[nodiscard]] Progress progress(const Spent& spent) const override;
  [[nodiscard]] Conclusion conclude() const override;

 private:
  /// What a round has launched, by slot: the candidates, then the baseline.
  struct Round {
    std::size_t number = 0;
    std::vector<Turn> turns;
  };

  [[nodiscard]] std::size_t baseline_slot() const { return evidence_.size(); }
  [[nodiscard]] Round round_numbered(std::size_t number) const;
  [[nodiscard]] Request request_for(std::size_t slot, Phase phase, std::size_t round) const;
  [[nodiscard]] std::optional<Request> next_warmup() const;
  [[nodiscard]] std::optional<Request> next_in(const Round& round, const Spent& spent) const;
  [[nodiscard]] std::optional<Request> next_measured(const Spent& spent) const;
  [[nodiscard]] std::optional<Seconds> default_budget_left(const Spent& spent) const;
  [[nodiscard]] bool default_budget_is_spent(const Spent& spent) const;
  [[nodiscard]] bool baseline_wants_launch() const {
    return against_earlier_ && against_earlier_->wants_launch();
  }
  void record_baseline(const Launch& launch);
  void pair_if_both_ran(std::size_t slot);

  const Run* run_;
  Limits limits_;
  ResultCheck check_;
  std::vector<CandidateEvidence> evidence_;
  std::optional<BaselineEvidence> against_earlier_;
  const Launch* latest_ = nullptr;
  const Launch* latest_baseline_ = nullptr;
  const Launch* cut_short_ = nullptr;  ///< By --budget.
  std::size_t baseline_warmups_ = 0;
  bool has_carry_over_ = false;
  Round round_;
};

}  // namespace envtune
