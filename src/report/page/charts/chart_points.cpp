#include "report/page/charts/chart_points.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "readout/unit.hpp"
#include "report/summary.hpp"
#include "run/requirements.hpp"
#include "stats/robust.hpp"
#include "text/strings.hpp"

namespace envtune::page {
namespace {

using PointState = Point::State;

Settings in_sorted_order(Settings settings) {
  std::ranges::sort(settings);
  return settings;
}

std::optional<Spread> spread_over(std::span<const Launch* const> launches, const std::string& metric) {
  std::vector<double> values;
  for (const auto* launch : launches) {
    if (const auto number = any_value_of(*launch, metric); number && std::isfinite(number->value))
      values.push_back(number->value);
  }
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const auto tenth = values.size() / 10;
  return Spread{stats::median(values), values[tenth], values[values.size() - 1 - tenth]};
}

std::optional<Limit> limit_for(const Requirement& requirement, std::span<const Launch* const> baseline) {
  if (!spread_over(baseline, requirement.metric)) return std::nullopt;
  const auto facts = standing_of(requirement, baseline, baseline).facts;
  Limit limit{&requirement, {requirement.metric, facts.unit}, requirement.limit, requirement.is_upper_limit};
  if (facts.baseline > 0) {
    limit.baseline = facts.baseline;
  } else if (facts.baseline) {
    limit.value *= *facts.baseline / 100;
  } else if (requirement.metric == gpu_busy_metric && requirement.unit == "%") {
    limit.value /= 100;
  } else if (const auto convert = conversion(unit_named(requirement.unit), unit_named(facts.unit));
             convert && !requirement.unit.empty()) {
    limit.value = (*convert)(requirement.limit);
    // At most 2 s/it is at least 0.5 it/s.
    if (convert->inverts) limit.is_upper = !limit.is_upper;
  }
  limit.metric.better = limit.is_upper ? Better::lower : Better::higher;
  return std::isfinite(limit.value) ? std::optional(limit) : std::nullopt;
}

PointState state_by_limits(const Point& point, std::span<const Limit> limits) {
  const auto is_missed = [&](const Limit& limit) {
    const auto reading = limit.reading_of(point);
    return reading && !limit.allows(*reading);
  };
  return std::ranges::any_of(limits, is_missed) ? PointState::misses_requirement : PointState::usable;
}

PointState state_for(Verdict verdict) {
  switch (verdict) {
    case Verdict::failed: return PointState::failed;
    case Verdict::changes_result: return PointState::changes_result;
    case Verdict::misses_requirement: return PointState::misses_requirement;
    default: return PointState::usable;
  }
}

std::vector<Point> candidate_points(const JudgedRun& judged, std::span<const Launch* const> baseline) {
  std::vector<Point> points;
  for (const auto& candidate : judged.candidates()) {
    points.push_back({.settings = in_sorted_order(candidate.variation.settings),
                      .state = state_for(candidate.verdict),
                      .verdicts = candidate.metrics});
  }
  std::map<std::pair<std::size_t, std::size_t>, const Launch*> by_round;
  for (const auto* launch : baseline) by_round[{launch->segment, launch->request.round}] = launch;
  for (const auto& launch : judged.run.launches) {
    const auto& request = launch.request;
    if (launch.failure || request.is_warmup() || request.candidate.value_or(SIZE_MAX) >= points.size())
      continue;
    auto& point = points[*request.candidate];
    if (point.state == PointState::failed) continue;
    point.launches.push_back(&launch);
    if (const auto partner = by_round.find({launch.segment, request.round}); partner != by_round.end())
      point.partners.push_back(partner->second);
  }
  return points;
}

Point combination_point(const Settings& settings, std::span<const Launch* const> launches,
                        const Tuning& tuning, std::span<const Limit> limits) {
  Point point{settings};
  std::ranges::copy_if(launches, std::back_inserter(point.launches),
                       [](const Launch* launch) { return !launch->failure && !launch->request.is_warmup(); });
  // The search picks what was lucky, so the fresh launches are the fair ones.
  const auto is_of_search = [](const Launch* launch) { return launch->request.phase != Phase::confirm; };
  if (!std::ranges::all_of(point.launches, is_of_search)) std::erase_if(point.launches, is_of_search);

  point.state = state_by_limits(point, limits);
  for (const auto& culprit : tuning.culprits) {
    if (!culprit.variation.is_baseline() &&
        std::ranges::includes(settings, in_sorted_order(culprit.variation.settings)))
      point.state = std::max(point.state, state_for(culprit.verdict));
  }
  for (const auto* launch : launches) {
    if (launch->failure && point.launches.empty())
      point.state =
          std::max(point.state, launch->failure->cut_short ? PointState::cut_short : PointState::failed);
  }
  return point;
}

std::vector<Point> combination_points(const Run& run, const Tuning& tuning, std::span<const Limit> limits) {
  std::map<Settings, std::vector<const Launch*>> by_settings;
  for (const auto& launch : run.launches) {
    if (!launch.request.is_baseline())
      by_settings[in_sorted_order(launch.request.variation.settings)].push_back(&launch);
  }
  std::vector<Point> points;
  for (const auto& [settings, launches] : by_settings)
    points.push_back(combination_point(settings, launches, tuning, limits));
  return points;
}

void mark_answer(ChartPoints& chart, const Tuning* tuning) {
  auto answer = summary_of(*chart.judged).recommended;
  chart.is_confirmed = tuning == nullptr || !tuning->best.empty();
  if (!chart.is_confirmed) answer = tuning->unconfirmed;
  const auto point = std::ranges::find(chart.points, in_sorted_order(answer.settings), &Point::settings);
  if (point == chart.points.end() || point->is_baseline()) return;
  point->is_answer = true;
  if (tuning == nullptr || !chart.is_confirmed) return;
  point->state = PointState::usable;
  point->verdicts = {&tuning->objective, 1};
}

}  // namespace

std::optional<Spread> Point::spread_of(const Metric& metric) const {
  auto spread = spread_over(launches, metric.name);
  const auto verdict = std::ranges::find(verdicts, metric.name, &MetricVerdict::name);
  if (!spread || spread->low <= 0 || verdict == verdicts.end() || !verdict->value) return spread;
  const double typical = *verdict->value;
  return Spread{typical, std::min(spread->low, typical), std::max(spread->high, typical)};
}

std::optional<double> Limit::reading_of(const Point& point) const {
  const auto own = spread_over(point.launches, metric.name);
  if (!own) return std::nullopt;
  if (!baseline) return own->typical;
  const auto paired = spread_over(point.partners, metric.name);
  return 100 * own->typical / (paired && paired->typical > 0 ? paired->typical : *baseline);
}

bool Limit::allows(double reading) const {
  const double rounding = std::abs(value) * 1e-9;
  return is_upper ? reading <= value + rounding : reading >= value - rounding;
}

const Point* ChartPoints::answer() const {
  const auto found = std::ranges::find(points, true, &Point::is_answer);
  return found == points.end() ? nullptr : &*found;
}

ChartPoints chart_points_of(const JudgedRun& judged) {
  const auto& run = judged.run;
  ChartPoints chart{&judged, metrics_in(run)};
  const auto baseline = baseline_launches(run);
  if (baseline.empty() || run.options.mode == Mode::bisect) return chart;
  for (const auto& requirement : run.options.requirements) {
    if (const auto limit = limit_for(requirement, baseline)) chart.limits.push_back(*limit);
  }
  auto& usual = chart.points.emplace_back(Point{.launches = baseline});
  usual.state = state_by_limits(usual, chart.limits);

  const auto* tuning = std::get_if<Tuning>(&judged.conclusion.findings);
  auto others =
      tuning != nullptr ? combination_points(run, *tuning, chart.limits) : candidate_points(judged, baseline);
  std::erase_if(others,
                [](const Point& it) { return it.launches.empty() && it.state == PointState::usable; });
  std::ranges::move(others, std::back_inserter(chart.points));
  mark_answer(chart, tuning);
  return chart;
}

std::vector<Metric> metrics_in(const Run& run) {
  const auto baseline = std::ranges::find_if(
      run.launches, [](const Launch& launch) { return launch.request.is_baseline() && !launch.failure; });
  if (baseline == run.launches.end()) return {};
  const auto* chooser = figure_chooser(run.launches);
  return metrics_of(run.options, chooser != nullptr ? *chooser : *baseline);
}

std::vector<Metric> judged_by_movement(std::vector<Metric> metrics,
                                       std::span<const CandidateVerdict> candidates,
                                       std::string_view under_variable) {
  std::erase_if(metrics, [](const Metric& metric) { return !metric.judged; });
  std::map<std::string, double> largest;
  for (const auto& candidate : candidates) {
    if (!under_variable.empty() && !has_name(candidate.variation.settings, under_variable)) continue;
    for (const auto& metric : candidate.metrics) {
      if (metric.has_moved()) largest[metric.name] = std::max(largest[metric.name], metric.movement());
    }
  }
  std::ranges::stable_sort(metrics, std::greater{}, [&](const Metric& metric) {
    return std::pair(metric.is_figure, largest[metric.name]);
  });
  return metrics;
}

}  // namespace envtune::page
