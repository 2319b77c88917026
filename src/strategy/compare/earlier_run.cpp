#include "strategy/compare/earlier_run.hpp"

#include <algorithm>

#include "run/requirements.hpp"
#include "strategy/compare/earlier_results.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

// Unpaired, wall time follows whatever else the machine does, so a printed speed is compared alone.
std::vector<Metric> metrics_to_recheck(const Run& run, const std::vector<const Launch*>& baseline) {
  if (baseline.empty()) return {};
  auto metrics = metrics_of(run.options, *baseline.back());
  const bool has_figure = std::ranges::any_of(metrics, &Metric::is_figure);
  std::erase_if(metrics,
                [&](const Metric& metric) { return !metric.judged || metric.is_figure != has_figure; });
  return metrics;
}

EarlierMetric earlier_metric(const Metric& metric, std::span<const Launch* const> baseline) {
  constexpr std::size_t most_values = 500;
  EarlierMetric earlier{metric.name, metric.unit, metric.better};
  for (const auto* launch : baseline.last(std::min(baseline.size(), most_values))) {
    const auto number = value_of(*launch, metric.name);
    if (!number) continue;
    earlier.resolution =
        earlier.values.empty() ? number->resolution : std::min(earlier.resolution, number->resolution);
    earlier.values.push_back(number->value);
  }
  return earlier;
}

std::vector<Winner> winners_of(const JudgedRun& judged) {
  std::vector<Winner> winners;
  if (const auto* tuning = std::get_if<Tuning>(&judged.conclusion.findings); tuning != nullptr) {
    Variation best;
    for (const auto& kept : tuning->best) best.settings.push_back(kept.setting);
    if (!best.is_baseline()) winners.push_back({best, tuning->answer_metrics()});
  }
  for (const auto& candidate : judged.candidates()) {
    // A recheck's candidates won once, and may well be in use.
    if (candidate.verdict == Verdict::better || judged.run.earlier)
      winners.push_back({candidate.variation, candidate.metrics});
  }
  for (auto& winner : winners)
    std::erase_if(winner.metrics, [](const MetricVerdict& metric) { return !metric.verdict; });
  return winners;
}

}  // namespace

EarlierRun as_earlier_run(const JudgedRun& judged) {
  const auto& run = judged.run;
  EarlierRun earlier;
  earlier.path = run.path;
  earlier.segment = run.segments.front();
  earlier.directory = run.options.program.directory;
  earlier.files = run.options.program.files;
  if (run.trace) earlier.libraries = run.trace->libraries;
  if (run.earlier) earlier.tested = run.earlier->tested;
  for (const auto& setting : variables_among(run.options.given)) add_once(earlier.tested, setting.name);

  const auto baseline = baseline_launches(run);
  for (const auto& metric : metrics_to_recheck(run, baseline)) {
    if (auto values = earlier_metric(metric, baseline); !values.values.empty())
      earlier.baseline.push_back(std::move(values));
  }
  earlier.results = steady_results(run.options.check, baseline);
  earlier.met_requirements = !baseline.empty() && !first_missed(run.options.requirements, baseline, baseline);
  earlier.winners = winners_of(judged);
  return earlier;
}

std::optional<Objective> objective_to_recheck(const JudgedRun& judged) {
  const auto& run = judged.run;
  if (run.options.objective || !judged.conclusion.objective) return run.options.objective;
  const auto metrics = metrics_to_recheck(run, baseline_launches(run));
  const bool is_figure = !metrics.empty() && metrics.front().is_figure;
  return Objective{is_figure ? std::string(headline_metric) : *judged.conclusion.objective};
}

}  // namespace envtune
