#include "strategy/compare/comparison_strategy.hpp"

#include <algorithm>

#include "strategy/rounds.hpp"

namespace envtune {
namespace {

using namespace std::chrono_literals;

constexpr Seconds budget_per_candidate = 30s;
constexpr Seconds longest_short_budget = 5min;
// A slow program gets enough rounds to show a small effect, while that stays bearable.
constexpr std::size_t rounds_for_small_effects = 20;
constexpr Seconds longest_default_budget = 30min;
constexpr std::size_t most_default_rounds = 5000;

// For a candidate that a limit left without a round.
std::vector<MetricVerdict> without_figures(const std::vector<Metric>& metrics) {
  std::vector<MetricVerdict> verdicts;
  for (const auto& metric : metrics) {
    if (metric.judged) verdicts.push_back(MetricComparison(metric, 0, false_alarm_rate).verdict());
  }
  return verdicts;
}

}  // namespace

ComparisonStrategy::ComparisonStrategy(const Run& run)
    : run_(&run), limits_(run.options.limits), check_(run.options.check, candidates_in_all_shards(run)) {
  for (const auto& candidate : run.plan.candidates) evidence_.emplace_back(run, candidate);
  if (run.earlier) against_earlier_.emplace(run);
  round_ = round_numbered(0);
}

ComparisonStrategy::Round ComparisonStrategy::round_numbered(std::size_t number) const {
  return {number, std::vector<Turn>(evidence_.size() + 1)};
}

void ComparisonStrategy::record(const Launch& launch) {
  const auto& request = launch.request;
  const Turn turn{&launch, std::exchange(latest_, &launch)};
  if (launch.failure && launch.failure->cut_short) cut_short_ = &launch;
  // A launch that was cut short, or a failed baseline, says nothing of a candidate, and is made again.
  if (launch.failure && (launch.failure->cut_short || !request.candidate)) return;

  if (request.candidate) {
    evidence_.at(*request.candidate).add(launch);
  } else {
    record_baseline(launch);
  }
  if (request.phase != Phase::measure) return;
  if (request.round != round_.number) round_ = round_numbered(request.round);
  round_.turns[request.candidate.value_or(baseline_slot())] = turn;
  for (std::size_t slot = 0; slot < evidence_.size(); ++slot) {
    if (slot == request.candidate.value_or(slot)) pair_if_both_ran(slot);
  }
}

void ComparisonStrategy::record_baseline(const Launch& launch) {
  latest_baseline_ = &launch;
  check_.add_baseline(launch);
  // A trace that chose the candidates ran before their private caches were known, so it warmed none.
  const bool left_caches_cold = run_->options.trace_chooses() && !run_->plan.private_caches.empty();
  const auto phase = launch.request.phase;
  if (phase == Phase::warmup || (phase == Phase::trace && !left_caches_cold)) ++baseline_warmups_;
  if (phase == Phase::measure && against_earlier_) against_earlier_->add(launch);
}

void ComparisonStrategy::pair_if_both_ran(std::size_t slot) {
  const auto* baseline = round_.turns[baseline_slot()].launch;
  const auto* own = round_.turns[slot].launch;
  if (baseline == nullptr || own == nullptr || own->failure || own->segment != baseline->segment) return;
  evidence_[slot].pair({round_.turns[baseline_slot()], round_.turns[slot]}, check_);
  has_carry_over_ |= evidence_[slot].has_carry_over();
}

Request ComparisonStrategy::request_for(std::size_t slot, Phase phase, std::size_t round) const {
  if (slot == baseline_slot()) return {.phase = phase, .round = round};
  return {
      .phase = phase, .round = round, .candidate = slot, .variation = run_->plan.candidates[slot].variation};
}

std::optional<Request> ComparisonStrategy::next_warmup() const {
  if (baseline_warmups_ < limits_.warmup) return request_for(baseline_slot(), Phase::warmup, 0);
  for (std::size_t slot = 0; slot < evidence_.size(); ++slot) {
    const auto& candidate = evidence_[slot];
    if (!candidate.has_failed() && candidate.warmups() < limits_.warmup)
      return request_for(slot, Phase::warmup, 0);
  }
  return std::nullopt;
}

std::optional<Request> ComparisonStrategy::next_in(const Round& round, const Spent& spent) const {
  const auto awaits_partner = [](const Turn& turn) {
    return turn.launch != nullptr && !turn.launch->failure;
  };
  const bool lacks_baseline = round.turns[baseline_slot()].launch == nullptr;
  const bool needs_baseline =
      lacks_baseline && (baseline_wants_launch() || std::ranges::any_of(round.turns, awaits_partner));

  auto order = round_order(run_->options.seed, round.number, round.turns.size());
  std::erase_if(order, [&](std::size_t slot) {
    return round.turns[slot].launch != nullptr ||
           (slot != baseline_slot() && !evidence_[slot].wants_launch());
  });
  const bool only_baseline_is_left = lacks_baseline && order.size() == 1;
  const bool is_last_launch = spent.launches + 1 == limits_.max_launches;
  // A launch without a partner is wasted, and the last one allowed must not be.
  if (only_baseline_is_left || (lacks_baseline && is_last_launch)) {
    return needs_baseline ? std::optional(request_for(baseline_slot(), Phase::measure, round.number))
                          : std::nullopt;
  }
  if (order.empty()) return std::nullopt;
  // Without a warm-up, the baseline has yet to show that it runs and what it reports.
  return request_for(latest_baseline_ == nullptr ? baseline_slot() : order.front(), Phase::measure,
                     round.number);
}

// Returns nullopt when the user set limits of their own.
std::optional<Seconds> ComparisonStrategy::default_budget_left(const Spent& spent) const {
  const auto rounds = round_.number;
  if (!limits_.default_budget) return std::nullopt;
  if (rounds >= limits_.max_runs.value_or(most_default_rounds)) return 0s;
  const auto shares = run_->options.mode == Mode::sweep ? evidence_.size() : 1;
  Seconds budget = std::min<Seconds>(budget_per_candidate * shares, longest_short_budget);
  if (!run_->options.program.suite && rounds < rounds_for_small_effects) {
    const Seconds projected = spent.time * rounds_for_small_effects / std::max<std::size_t>(rounds, 1);
    budget = std::clamp(projected, budget, longest_default_budget);
  }
  return std::max<Seconds>(budget - spent.time, 0s);
}

bool ComparisonStrategy::default_budget_is_spent(const Spent& spent) const {
  const auto may_stop = [](const CandidateEvidence& candidate) {
    return !candidate.wants_launch() || candidate.has_minimum_evidence();
  };
  return default_budget_left(spent) == Seconds(0) && std::ranges::all_of(evidence_, may_stop) &&
         (!baseline_wants_launch() || against_earlier_->has_minimum_evidence());
}

std::optional<Request> ComparisonStrategy::next(const Spent& spent) const {
  if (auto warmup = round_.number == 0 ? next_warmup() : std::nullopt) return warmup;
  auto request = next_measured(spent);
  if (request && has_carry_over_ && latest_->request.variation != request->variation)
    return request_for(request->candidate.value_or(baseline_slot()), Phase::warmup, 0);
  return request;
}

std::optional<Request> ComparisonStrategy::next_measured(const Spent& spent) const {
  if (auto request = round_.number == 0 ? std::nullopt : next_in(round_, spent)) return request;
  if (default_budget_is_spent(spent)) return std::nullopt;
  return next_in(round_numbered(round_.number + 1), spent);
}

Progress ComparisonStrategy::progress(const Spent& spent) const {
  if (round_.number == 0) return {.stage = Progress::Stage::warming_up};
  if (evidence_.empty())
    return {.stage = Progress::Stage::measuring_baseline, .time_left = default_budget_left(spent)};
  const auto open =
      static_cast<std::size_t>(std::ranges::count_if(evidence_, &CandidateEvidence::wants_launch));
  Progress progress{.stage = Progress::Stage::comparing,
                    .round = round_.number,
                    .decided = evidence_.size() - open,
                    .candidates = evidence_.size(),
                    .time_left = default_budget_left(spent)};
  if (const auto most = limits_.max_runs) {
    const Seconds rest =
        spent.time / spent.launches * (open + 1) * (*most + 1 - std::min(*most, round_.number));
    progress.time_left = std::min(rest, progress.time_left.value_or(rest));
  }
  return progress;
}

Conclusion ComparisonStrategy::conclude() const {
  Comparison comparison;
  for (const auto& candidate : evidence_) comparison.candidates.push_back(candidate.verdict(check_));
  if (against_earlier_) comparison.baseline = against_earlier_->verdict();
  if (latest_baseline_ == nullptr) {
    const auto& objective = run_->options.objective;
    return {objective ? std::optional(objective->name) : std::nullopt, std::move(comparison)};
  }
  const auto metrics = metrics_of(run_->options, *latest_baseline_);
  for (auto& candidate : comparison.candidates) {
    if (!candidate.failure && candidate.metrics.empty()) candidate.metrics = without_figures(metrics);
  }
  if (cut_short_ != nullptr && cut_short_->request.candidate &&
      cut_short_->wall_time >= latest_baseline_->wall_time * 2) {
    comparison.candidates[*cut_short_->request.candidate].notes.emplace_back(
        note::MayHang{cut_short_->wall_time, latest_baseline_->wall_time});
  }
  return {objective_of(metrics), std::move(comparison)};
}

}  // namespace envtune
