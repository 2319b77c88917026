#include "strategy/compare/candidate_evidence.hpp"

#include <algorithm>

#include "run/requirements.hpp"
#include "strategy/rounds.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

using MetricState = MetricComparison::State;

constexpr std::size_t most_rounds_for_doubts = 30;
constexpr std::size_t most_rounds_once_result_changed = 10;

Verdict overall(const std::vector<MetricVerdict>& metrics) {
  const auto any = [&](Verdict verdict) {
    return std::ranges::any_of(metrics, [&](const auto& metric) { return metric.verdict == verdict; });
  };
  if (any(Verdict::mixed)) return Verdict::mixed;
  if (any(Verdict::better)) return any(Verdict::worse) ? Verdict::mixed : Verdict::better;
  if (any(Verdict::worse)) return Verdict::worse;
  return any(Verdict::same) && !any(Verdict::inconclusive) ? Verdict::same : Verdict::inconclusive;
}

}  // namespace

std::size_t candidates_in_all_shards(const Run& run) {
  return run.options.shard ? run.options.given.size() : run.plan.candidates.size();
}

CandidateEvidence::CandidateEvidence(const Run& run, const Candidate& candidate)
    : run_(&run), candidate_(&candidate) {
  // Under a launcher the program may run on other hosts, whose GPUs are unknown.
  if (candidate.hides_every_gpu && !run.launcher())
    failure_ = Failure{FailureKind::no_device, cause::HidesEveryGpu{}};
}

void CandidateEvidence::add(const Launch& launch) {
  if (launch.failure) {
    failure_ = launch.failure;
  } else if (launch.request.phase == Phase::warmup) {
    ++warmups_;
  } else {
    measured_.push_back(&launch);
  }
}

void CandidateEvidence::pair(const PairedRound& round, const ResultCheck& check) {
  const auto& options = run_->options;
  if (!rounds_)
    rounds_.emplace(*run_, metrics_of(options, *round.baseline.launch), candidates_in_all_shards(*run_));
  rounds_->add(round);
  if (!options.requirements.empty()) partners_.push_back(round.baseline.launch);
  time_in_rounds_ += round.baseline.duration() + round.candidate.duration();
  if (measured_.size() < std::max(options.limits.min_runs, next_test_) || rounds() == 0) return;
  next_test_ = next_round_to_test(measured_.size());
  answered_ = is_answered(check);
}

std::span<const MetricComparison> CandidateEvidence::comparisons() const {
  return rounds_ ? rounds_->comparisons() : std::span<const MetricComparison>();
}

std::vector<MetricVerdict> CandidateEvidence::metric_verdicts() const {
  std::vector<MetricVerdict> verdicts;
  for (const auto& metric : comparisons()) {
    if (metric.rounds() == 0) continue;
    auto& verdict = verdicts.emplace_back(metric.verdict());
    if (const auto limit = run_->options.max_loss; limit && counts(metric))
      verdict.loss = metric.loss(*limit);
  }
  return verdicts;
}

// A workload that the suite waives in most rounds must not keep the run going.
bool CandidateEvidence::counts(const MetricComparison& metric) const {
  return metric.metric().judged && metric.rounds() * 2 > rounds();
}

bool CandidateEvidence::any_judged(MetricState state) const {
  return std::ranges::any_of(comparisons(), [&](const MetricComparison& metric) {
    return counts(metric) && metric.state() == state;
  });
}

// A printed speed and wall time measure one thing. Once either has moved, the other need only not lean
// against it.
bool CandidateEvidence::has_open_question() const {
  if (!any_judged(MetricState::open)) return false;
  if (!comparisons().front().metric().is_figure) return true;
  const auto metrics = metric_verdicts();
  const auto moved = overall(metrics);
  if (moved != Verdict::better && moved != Verdict::worse) return moved != Verdict::mixed;
  return std::ranges::any_of(metrics, [&](const MetricVerdict& metric) {
    return metric.verdict == Verdict::inconclusive &&
           (metric.gain->typical > 1) != (moved == Verdict::better) &&
           metric.movement() > std::log1p(run_->options.margin);
  });
}

// A gate's pass leads people to use a setting, as a win does.
bool CandidateEvidence::is_fit_for_use(const std::vector<MetricVerdict>& metrics) const {
  const auto passes = [](const MetricVerdict& it) {
    return !it.loss || it.loss->kind == LossVerdict::Kind::within_limit;
  };
  return overall(metrics) == Verdict::better ||
         (run_->options.max_loss && !metrics.empty() && std::ranges::all_of(metrics, passes));
}

bool CandidateEvidence::needs_rounds_for_rare_failures() const {
  const auto& options = run_->options;
  const auto made = measured_.size();
  if (!options.limits.seeks_rare_failures || options.program.suite || made >= launches_to_show_a_rare_failure)
    return false;
  return time_in_rounds_ / made * (launches_to_show_a_rare_failure - made) <= time_for_rare_failures &&
         is_fit_for_use(metric_verdicts());
}

// A gate needs no verdict, unless --fail-if could still turn a pass into a failure.
bool CandidateEvidence::needs_verdict() const {
  const auto& options = run_->options;
  return !options.max_loss || (!std::ranges::all_of(options.output.fail_if, is_ruled_out) &&
                               std::ranges::none_of(metric_verdicts(), &MetricVerdict::loses_too_much));
}

bool CandidateEvidence::needs_rounds_for_gate() const {
  const auto limit = run_->options.max_loss;
  if (!limit) return false;
  const auto metrics = metric_verdicts();
  if (std::ranges::any_of(metrics, &MetricVerdict::loses_too_much)) return false;
  const auto may_stall = [&](const MetricComparison& metric) { return metric.stalls_may_exceed(*limit); };
  return is_loss_open(metrics) || std::ranges::any_of(comparisons(), may_stall);
}

bool CandidateEvidence::is_answered(const ResultCheck& check) const {
  if (any_judged(MetricState::unbounded)) return false;
  // One launch may miss a limit by chance, so it takes all of them to end the question.
  const auto misses = [&](const Launch* launch) {
    return first_missed(run_->options.requirements, {&launch, 1}, partners_).has_value();
  };
  const bool cannot_win = std::ranges::all_of(measured_, misses);
  const bool seeks_verdict = !cannot_win && needs_verdict();
  const bool open = (seeks_verdict && has_open_question()) || (!cannot_win && needs_rounds_for_gate());
  if (open && rounds() < most_rounds_once_result_changed) return false;
  const auto result = check.judge(measured_);
  if (result.state == CheckOutcome::State::certainly_differs) return true;
  const bool in_doubt = result.wants_more_rounds() && rounds() < most_rounds_for_doubts;
  if (open || in_doubt || (seeks_verdict && rounds_->stalls_are_in_doubt())) return false;
  return cannot_win || !needs_rounds_for_rare_failures();
}

bool CandidateEvidence::wants_launch() const {
  return !failure_ && !answered_ && measured_.size() < run_->options.limits.max_runs.value_or(SIZE_MAX);
}

bool CandidateEvidence::has_minimum_evidence() const {
  return rounds() > 0 && measured_.size() >= run_->options.limits.min_runs &&
         !any_judged(MetricState::unbounded);
}

Notes CandidateEvidence::missing_figures() const {
  Notes notes;
  for (const auto& comparison : comparisons()) {
    const auto& metric = comparison.metric();
    if (metric.is_figure && comparison.rounds() == 0 && rounds() > 0)
      notes.emplace_back(note::FigureMissing{metric.name});
  }
  return notes;
}

Notes CandidateEvidence::suite_notes() const {
  const auto& suite = run_->options.program.suite;
  if (measured_.empty() || !suite) return {};
  Notes notes;
  const auto& first = *measured_.front();
  if (first.segment == 0 && first.device && *first.device != suite->device)
    notes.emplace_back(note::OtherDevice{*first.device, suite->device});
  for (const auto& waiver : first.waivers) {
    const bool baseline_ran_it = std::ranges::any_of(
        comparisons(), [&](const auto& metric) { return has(waiver.metrics, metric.metric().name); });
    if (baseline_ran_it) notes.emplace_back(waiver);
  }
  return notes;
}

Notes CandidateEvidence::no_effect_causes() const {
  auto causes = candidate_->no_effect_causes;
  if (!run_->trace) return causes;
  for (const auto& setting : candidate_->variation.settings) {
    std::ranges::copy_if(run_->trace->no_effect_causes, std::back_inserter(causes),
                         [&](const note::AboutSetting& cause) { return cause.setting.name == setting.name; });
  }
  return causes;
}

CandidateVerdict CandidateEvidence::verdict(const ResultCheck& check) const {
  CandidateVerdict result{
      .variation = candidate_->variation, .rounds = rounds(), .notes = candidate_->cautions};
  if (candidate_->hides_every_gpu && run_->launcher())
    result.notes.emplace_back(note::HidesLaunchingHostsGpus{});
  if (failure_) {
    result.verdict = Verdict::failed;
    result.failure = failure_->kind;
    result.reason = *failure_;
    return result;
  }
  result.metrics = metric_verdicts();
  const auto outcome = check.judge(measured_);
  const auto missing = missing_figures();
  result.checked = outcome.was_checked();
  result.verdict = overall(result.metrics);
  result.reason =
      ByMetrics{run_->options.margin, any_judged(MetricState::too_few_digits), no_effect_causes()};
  // A launch that is shorter and prints no speed may have skipped the work.
  if (result.verdict == Verdict::better && !missing.empty()) {
    result.verdict = Verdict::inconclusive;
    result.reason = std::get<note::FigureMissing>(missing.front());
  } else {
    std::ranges::copy(missing, std::back_inserter(result.notes));
  }
  const auto& requirements = run_->options.requirements;
  if (const auto missed = first_missed(requirements, measured_, partners_)) {
    result.verdict = Verdict::misses_requirement;
    result.reason = *missed;
  }
  if (auto missed = first_missed(requirements, partners_, partners_)) {
    missed->by_baseline = true;
    result.notes.emplace_back(*missed);
  }
  if (outcome.failed()) {
    result.verdict = Verdict::changes_result;
    result.reason = *outcome.change;
  }

  if (rounds() > 0) std::ranges::move(check.notes_on(outcome), std::back_inserter(result.notes));
  if (has_carry_over()) result.notes.emplace_back(note::CarryOver{});
  if (!is_ruled_out(result.verdict) && missing.empty() && is_fit_for_use(result.metrics) &&
      !run_->options.program.suite && measured_.size() < launches_to_show_a_rare_failure)
    result.notes.emplace_back(note::FewLaunches{measured_.size()});
  std::ranges::move(suite_notes(), std::back_inserter(result.notes));
  return result;
}

}  // namespace envtune
