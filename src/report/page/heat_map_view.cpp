#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/page/views.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::page {
namespace {

constexpr std::size_t most_cells_laid_out_at_once = 600;
constexpr std::size_t most_columns_on_a_phone = 6;

std::vector<std::string> heat_columns(const JudgedRun& judged) {
  const bool of_suite = judged.run.options.program.suite.has_value();
  std::vector<std::string> names;
  for (const auto& candidate : judged.candidates()) {
    for (const auto& metric : candidate.metrics) {
      const bool belongs = of_suite ? find_suite_metric(metric.name).has_value() : metric.verdict.has_value();
      if (belongs) add_once(names, metric.name);
    }
  }
  if (!of_suite) return names;
  std::vector<std::string> in_running_order;
  for (const auto& metric : suite_metrics()) {
    if (has(names, metric.name)) in_running_order.emplace_back(metric.name);
  }
  return in_running_order;
}

// A cell is narrow: "2.3×", "40×", "8%".
std::string short_gain_size(double gain) {
  const double factor = std::max(gain, 1 / gain);
  if (factor < 1.195) return fmt::format("{:.0f}%", (factor - 1) * 100);
  return factor < 9.95 ? fmt::format("{:.1f}×", factor) : fmt::format("{:.0f}×", factor);
}

View heat_cell(const CandidateVerdict& candidate, const std::string& name) {
  const auto metric = std::ranges::find(candidate.metrics, name, &MetricVerdict::name);
  if (metric == candidate.metrics.end() || !metric->gain) return {{"shade", ""}, {"text", "–"}};
  const double gain = metric->gain->typical;
  if (!metric->verdict) return {{"shade", ""}, {"text", (gain >= 1 ? "+" : "−") + short_gain_size(gain)}};
  const auto sign = verdict_view(metric->verdict)["sign"].get<std::string>();
  if (!metric->has_moved()) return {{"shade", ""}, {"text", sign}};

  constexpr std::array darker_from{1.2, 2.0};
  const auto depth = std::ranges::count_if(
      darker_from, [&](double factor) { return metric->movement() >= std::log(factor); });
  return {{"shade", fmt::format("{}{}", name_of(*metric->verdict), depth)},
          {"text", sign + short_gain_size(gain)}};
}

}  // namespace

View heat_map_view(const JudgedRun& judged) {
  const auto& options = judged.run.options;
  const auto candidates = judged.candidates();
  const auto names = heat_columns(judged);
  const bool sweeps_suite = options.mode == Mode::sweep && options.program.suite;
  if (names.empty() || (!sweeps_suite && (names.size() < 2 || candidates.size() < 2))) return {};

  auto columns = View::array();
  for (const auto& name : names) {
    const auto known = options.program.suite ? find_suite_metric(name) : std::nullopt;
    columns.push_back({{"metric", name},
                       {"workload", known ? name_of(known->workload) : ""},
                       {"meaning", known ? known->meaning : ""}});
  }
  auto rows = View::array();
  for (const auto& candidate : candidates) {
    auto cells = array_of(names, [&](const auto& name) { return heat_cell(candidate, name); });
    rows.push_back({{"settings", settings_view(candidate.variation.settings)},
                    {"verdict", verdict_view(candidate)},
                    {"unusable", is_ruled_out(candidate.verdict)},
                    {"cells", std::move(cells)}});
  }
  return {{"columns", std::move(columns)},
          {"column_count", names.size()},
          {"is_wide", names.size() > most_columns_on_a_phone},
          {"is_long", candidates.size() * names.size() > most_cells_laid_out_at_once},
          {"rows", std::move(rows)},
          {"of_suite", options.program.suite.has_value()},
          {"has_objective", judged.conclusion.objective.has_value()}};
}

}  // namespace envtune::page
