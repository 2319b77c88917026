#include "strategy/judge/metric_comparison.hpp"

#include <algorithm>

#include "stats/robust.hpp"

namespace envtune {
namespace {

constexpr std::size_t most_rounds_for_stalls = 48;

Verdict verdict_from(const stats::Estimate& log_gain, double log_margin) {
  if (log_gain.beyond(log_margin)) return log_gain.centre > 0 ? Verdict::better : Verdict::worse;
  return log_gain.within(log_margin) ? Verdict::same : Verdict::inconclusive;
}

bool is_only_rounding_left(const stats::Estimate& measured, const stats::Estimate& shown) {
  return shown.low < measured.low && shown.high > measured.high;
}

}  // namespace

MetricComparison::MetricComparison(Metric metric, double margin, double alpha)
    : metric_(std::move(metric)), log_margin_(std::log1p(margin)), alpha_(alpha) {}

void MetricComparison::add(const Launch& baseline, const Launch& candidate) {
  const auto before = value_of(baseline, metric_.name);
  const auto after = value_of(candidate, metric_.name);
  if (before && after) add(*before, *after);
}

void MetricComparison::add(const PrintedNumber& baseline, const PrintedNumber& candidate) {
  auto before = read_beside(baseline, candidate);
  auto after = read_beside(candidate, baseline);
  zeros_at_baseline_ += static_cast<std::size_t>(before.value == 0);
  zeros_ += static_cast<std::size_t>(after.value == 0);
  // Zero has no ratio, so half a last digit stands for it.
  const double resolution = std::min(before.resolution, after.resolution);
  for (auto* value : {&before.value, &after.value})
    *value = *value > 0 ? *value : std::max(resolution / 2, 1e-100);

  const double log_ratio = std::log(after.value) - std::log(before.value);
  log_gains_.add(metric_.better == Better::higher ? log_ratio : -log_ratio);
  baselines_.push_back(before.value);
  values_.push_back(after.value);
  // The finest seen, because many programs drop trailing zeros.
  resolution_ = std::min(resolution_, resolution);
}

// Each side is off by up to half a last digit; 80% of the worst case covers 96% of such errors.
double MetricComparison::rounding_error() const {
  if (resolution_ == 0 || zeros_ + zeros_at_baseline_ > 0) return 0;
  return 0.8 * resolution_ / 2 * (1 / stats::median(baselines_) + 1 / stats::median(values_));
}

stats::Estimate MetricComparison::widened(stats::Estimate estimate) const {
  const double error = rounding_error();
  estimate.low = std::min(estimate.low, estimate.centre - error);
  estimate.high = std::max(estimate.high, estimate.centre + error);
  return estimate;
}

MetricComparison::State MetricComparison::state() const {
  const auto measured = log_gains_.estimate(alpha_);
  if (!measured.bounded()) return State::unbounded;
  const auto shown = widened(measured);
  if (verdict_from(shown, log_margin_) != Verdict::inconclusive) return State::decided;
  return is_only_rounding_left(measured, shown) ? State::too_few_digits : State::open;
}

std::vector<double> MetricComparison::costs_of(std::vector<double> values) const {
  if (metric_.better == Better::higher)
    std::ranges::transform(values, values.begin(), [](double rate) { return 1 / rate; });
  return values;
}

Stalls MetricComparison::stalls_against(Verdict typical) const {
  if (typical == Verdict::better) return weigh_stalls(costs_of(values_), costs_of(baselines_));
  if (typical != Verdict::worse) return {};
  const auto at_baseline = weigh_stalls(costs_of(baselines_), costs_of(values_));
  return {at_baseline.reversal, 1 / at_baseline.mean_gain};
}

bool MetricComparison::stalls_are_in_doubt() const {
  if (!metric_.judged || rounds() == 0 || rounds() >= most_rounds_for_stalls) return false;
  const auto reversal =
      stalls_against(verdict_from(widened(log_gains_.estimate(alpha_)), log_margin_)).reversal;
  return reversal == Stalls::Reversal::possible || reversal == Stalls::Reversal::likely;
}

// With the allowed loss taken off its costs, the candidate is the side that is typically better.
Stalls MetricComparison::stalls_beyond(double limit) const {
  auto costs = costs_of(values_);
  for (auto& cost : costs) cost /= 1 + limit;
  const auto stalls = weigh_stalls(costs, costs_of(baselines_));
  return {stalls.reversal, stalls.mean_gain / (1 + limit)};
}

bool MetricComparison::stalls_may_exceed(double limit) const {
  return metric_.judged && rounds() > 0 && rounds() < most_rounds_for_stalls &&
         stalls_beyond(limit).reversal == Stalls::Reversal::possible;
}

LossVerdict MetricComparison::typical_loss(const stats::Estimate& log_gain, double limit) const {
  using enum LossVerdict::Kind;
  if (!log_gain.bounded()) return {open};
  const double least_gain = -std::log1p(limit);
  const auto shown = widened(log_gain);
  if (shown.low > least_gain) return {within_limit};
  if (shown.high < least_gain) return {beyond_limit};
  if (is_only_rounding_left(log_gain, shown)) return {too_few_digits};
  // A centre right at the limit would forecast endless rounds, although it will move.
  const double distance = std::max(std::abs(shown.centre - least_gain), (shown.high - shown.low) / 8);
  return {open, log_gains_.rounds_to_narrow(distance, alpha_)};
}

LossVerdict MetricComparison::loss(double limit) const {
  using enum LossVerdict::Kind;
  const auto typical = typical_loss(estimate(), limit);
  if (typical.kind != within_limit) return typical;
  const auto [reversal, mean_gain] = stalls_beyond(limit);
  if (reversal < Stalls::Reversal::likely) return typical;
  return {reversal == Stalls::Reversal::certain ? beyond_limit_by_stalls : open, std::nullopt, mean_gain};
}

MetricVerdict MetricComparison::verdict(const stats::Estimate& log_gain) const {
  MetricVerdict result{.name = metric_.name, .unit = metric_.unit, .better = metric_.better};
  if (metric_.judged) result.verdict = Verdict::inconclusive;
  if (rounds() == 0) return result;

  const auto estimate = widened(log_gain);
  const bool baseline_is_zero = zeros_at_baseline_ * 2 > rounds();
  const double baseline = stats::median(baselines_);
  result.baseline = baseline_is_zero ? 0 : baseline;
  result.value =
      zeros_ * 2 > rounds()
          ? 0
          : baseline * std::exp(metric_.better == Better::higher ? estimate.centre : -estimate.centre);
  result.gain = Gain{.typical = std::exp(estimate.centre)};
  // An interval so wide that it overflows is no interval.
  if (std::isnormal(std::exp(estimate.low)) && std::isnormal(std::exp(estimate.high))) {
    result.gain->low = std::exp(estimate.low);
    result.gain->high = std::exp(estimate.high);
  }
  result.slow_launches = stats::count_slow_outliers(costs_of(values_));
  result.slow_at_baseline = stats::count_slow_outliers(costs_of(baselines_));
  if (!metric_.judged) return result;

  result.verdict = verdict_from(estimate, log_margin_);
  if (const auto stalls = stalls_against(*result.verdict); stalls.reversal >= Stalls::Reversal::likely) {
    result.verdict = Verdict::mixed;
    result.mean_gain = stalls.mean_gain;
  }
  if (state() == State::open) result.more_runs = log_gains_.rounds_to_settle(log_margin_, alpha_);
  return result;
}

bool is_loss_open(std::span<const MetricVerdict> metrics) {
  const auto is_open = [](const MetricVerdict& it) {
    return it.loss && it.loss->kind == LossVerdict::Kind::open;
  };
  return std::ranges::any_of(metrics, is_open) &&
         std::ranges::none_of(metrics, &MetricVerdict::loses_too_much);
}

}  // namespace envtune
