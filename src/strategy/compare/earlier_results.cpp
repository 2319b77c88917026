#include "strategy/compare/earlier_results.hpp"

#include <algorithm>

#include "strategy/judge/result_series.hpp"

namespace envtune {
namespace {

// Stdout as a whole may name the day or the driver, and launches that were ended may have reached other
// steps.
std::vector<ResultSeries> lasting_results(const CheckRule& rule, std::span<const Launch* const> launches) {
  if (std::ranges::any_of(launches, &Launch::ended_early)) return {};
  auto results = gather_results(rule, {launches});
  std::erase_if(results, [](const ResultSeries& it) { return it.what.kind == CheckedResult::Kind::output; });
  return results;
}

std::optional<Difference> difference_since(const EarlierResult& then, const std::string& now,
                                           double tolerance) {
  if (now == then.text) return std::nullopt;
  return then.what.is_file() ? Difference{} : compare_results(then.text, now, tolerance);
}

// Several results may share a name, and any of them may be the one.
std::optional<Difference> difference_of_all(const EarlierResult& then, std::span<const ResultSeries> now,
                                            double tolerance) {
  std::optional<Difference> difference;
  for (const auto& series : now) {
    if (series.what.kind != then.what.kind || series.what.name != then.what.name) continue;
    for (const auto& sample : series.baseline) {
      difference = difference_since(then, sample.text, tolerance);
      if (!difference) return std::nullopt;
    }
  }
  return difference;
}

}  // namespace

std::vector<EarlierResult> steady_results(const CheckRule& rule, std::span<const Launch* const> launches) {
  std::vector<EarlierResult> steady;
  for (const auto& series : lasting_results(rule, launches)) {
    const auto& samples = series.baseline;
    if (samples.size() < 2 || samples.front().text.empty()) continue;
    if (std::ranges::count(samples, samples.front().text, &ResultSeries::Sample::text) == std::ssize(samples))
      steady.push_back({series.what, samples.front().text});
  }
  return steady;
}

std::optional<ChangedResult> first_changed(std::span<const EarlierResult> then, const CheckRule& rule,
                                           std::span<const Launch* const> launches) {
  const auto now = lasting_results(rule, launches);
  for (const auto& result : then) {
    if (auto difference = difference_of_all(result, now, rule.tolerance))
      return ChangedResult{result.what, std::move(*difference)};
  }
  return std::nullopt;
}

}  // namespace envtune
