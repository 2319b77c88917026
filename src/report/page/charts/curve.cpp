#include "report/page/charts/curve.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "text/strings.hpp"

namespace envtune::page {
namespace {

constexpr std::size_t fewest_curve_values = 3;

Settings other_settings(const Point& point, const std::string& name) {
  auto others = point.settings;
  std::erase_if(others, [&](const Setting& setting) { return setting.name == name; });
  return others;
}

// Nothing where the variable is set, and its value was not recorded.
std::optional<Setting> baseline_setting(const Run& run, const std::string& name) {
  const auto& segment = run.segments.front();
  for (const auto* known : {&run.options.program.parameters, &segment.variables}) {
    if (const auto found = std::ranges::find(*known, name, &Setting::name); found != known->end())
      return *found;
  }
  const auto print = std::ranges::find(segment.fingerprints, name, &Setting::name);
  return print != segment.fingerprints.end() && print->value ? std::nullopt : std::optional(Setting{name});
}

Curve::Step step_for(const std::optional<Setting>& setting) {
  if (!setting) return {"as set", true};
  if (!setting->value) return {"unset", true};
  if (setting->value->empty()) return {"empty", true};
  return {*setting->value, false, parse_real(*setting->value)};
}

// With every point among the `others` of its value.
std::vector<Curve::Step> steps_of(const ChartPoints& chart, const std::string& name) {
  const auto& run = chart.judged->run;
  const auto usual = baseline_setting(run, name);
  std::map<std::optional<Setting>, std::size_t> places;
  std::vector<Curve::Step> steps;
  const auto step_of = [&](const std::optional<Setting>& setting) -> Curve::Step& {
    const auto [place, is_new] = places.emplace(setting, steps.size());
    return is_new ? steps.emplace_back(step_for(setting)) : steps[place->second];
  };
  step_of(usual);
  for (const auto& given : run.options.given) {
    if (given.name == name) step_of(given);
  }
  for (const auto& point : chart.points) {
    const auto own = std::ranges::find(point.settings, name, &Setting::name);
    step_of(own == point.settings.end() ? usual : *own).others.push_back(&point);
  }
  std::erase_if(steps, [](const Curve::Step& step) { return step.others.empty(); });
  std::ranges::stable_sort(steps, {}, [](const Curve::Step& step) { return step.number.value_or(HUGE_VAL); });
  return steps;
}

// Other settings with which every value was launched: the answer's, or none.
std::optional<Settings> settings_to_hold(const Curve& curve, const Point* answer) {
  const auto covers_all = [&](const Settings& held) {
    const auto has_them = [&](const Point* point) { return other_settings(*point, curve.name) == held; };
    return std::ranges::all_of(curve.steps, [&](const Curve::Step& step) {
      return (step.has_baseline() && step.others.size() == 1) || std::ranges::any_of(step.others, has_them);
    });
  };
  if (answer != nullptr) {
    if (auto held = other_settings(*answer, curve.name); covers_all(held)) return held;
    if (has_name(answer->settings, curve.name)) return std::nullopt;
  }
  return covers_all({}) ? std::optional(Settings()) : std::nullopt;
}

void choose_point(const Curve& curve, Curve::Step& step) {
  if (curve.held) {
    std::erase_if(step.others, [&](const Point* point) {
      return !point->is_baseline() && other_settings(*point, curve.name) != *curve.held;
    });
  }
  const auto rank = [&](const Point* point) {
    const auto spread = point->spread_of(curve.metric);
    const double sign = curve.metric.better == Better::higher ? -1 : 1;
    const bool is_off_curve = curve.held && other_settings(*point, curve.name) != *curve.held;
    return std::tuple(!point->is_answer, is_off_curve, point->state,
                      spread ? sign * spread->typical : HUGE_VAL);
  };
  const auto best = std::ranges::min_element(step.others, {}, rank);
  step.point = *best;
  step.spread = step.point->spread_of(curve.metric);
  step.others.erase(best);
}

// The difference between its best and its worst step, as a share of the larger.
double reach_of(const Curve& curve) {
  std::vector<double> values;
  for (const auto& step : curve.steps) {
    if (step.spread) values.push_back(step.spread->typical);
  }
  if (values.empty()) return 0;
  const auto [low, high] = std::ranges::minmax(values);
  return high == low ? 0 : (high - low) / std::max(high, -low);
}

bool is_in_answer(const Curve& curve, const ChartPoints& chart) {
  return chart.answer() != nullptr && has_name(chart.answer()->settings, curve.name);
}

// The user's own always do. Of those that envtune chose, most have no effect.
bool deserves_chart(const Curve& curve, const ChartPoints& chart) {
  constexpr double least_reach = 0.1;
  if (std::ranges::none_of(curve.steps, [](const Curve::Step& step) { return step.spread.has_value(); }))
    return false;
  return has_name(chart.judged->run.options.given, curve.name) || is_in_answer(curve, chart) ||
         (curve.held && reach_of(curve) >= least_reach);
}

}  // namespace

bool Curve::Step::has_baseline() const {
  return (point != nullptr && point->is_baseline()) || std::ranges::any_of(others, &Point::is_baseline);
}

std::vector<Curve> curves_of(const ChartPoints& chart) {
  std::map<std::string, std::set<Setting>> tried;
  for (const auto& point : chart.points) {
    for (const auto& setting : point.settings) tried[setting.name].insert(setting);
  }
  std::vector<Curve> curves;
  for (auto& [name, values] : tried) {
    if (const auto usual = baseline_setting(chart.judged->run, name); usual && usual->value)
      values.insert(*usual);
    if (values.size() < fewest_curve_values) continue;
    const auto metrics = judged_by_movement(chart.metrics, chart.judged->candidates(), name);
    if (metrics.empty()) continue;
    Curve curve{name, metrics.front()};
    curve.steps = steps_of(chart, name);
    curve.held = settings_to_hold(curve, chart.answer());
    for (auto& step : curve.steps) choose_point(curve, step);
    if (deserves_chart(curve, chart)) curves.push_back(std::move(curve));
  }
  std::ranges::stable_sort(curves, std::greater{}, [&](const Curve& curve) {
    return std::pair(is_in_answer(curve, chart), reach_of(curve));
  });
  return curves;
}

}  // namespace envtune::page
