#include "report/run_text.hpp"

#include <fmt/format.h>

#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

std::string measured_gain(const MetricVerdict& metric, const Style& style) {
  const std::string range = describe_range(metric);
  if (range.empty()) return {};
  std::string text =
      fmt::format("{} went from {} to {}; with 95% confidence, {}.", printable(metric.name),
                  format_value(metric.baseline, metric.unit), format_value(metric.value, metric.unit), range);
  if (metric.slow_launches + metric.slow_at_baseline > 0) {
    text += fmt::format(" Rare slow launches, which that leaves aside: {} (baseline {}).",
                        metric.slow_launches, metric.slow_at_baseline);
  }
  return style.wrap(text);
}

std::string shares(const Tuning& tuning, const Style& style) {
  if (!tuning.knows_shares()) return {};
  Table table{.header = {"Setting", "Share of the gain (the model's estimate)"}, .indent = 2};
  for (const auto& [setting, share] : tuning.best)
    table.rows.push_back({describe(setting), fmt::format("{:.0f}%", share * 100)});
  return '\n' + table.render(style);
}

std::string culprits(const std::vector<Culprit>& ruled_out, const Style& style) {
  std::string text;
  for (const auto& culprit : ruled_out) {
    text += style.wrap(fmt::format("{}{} {}", culprit.variation.settings.size() > 1 ? "the pair " : "",
                                   describe(culprit.variation), reason_of(culprit)),
                       "  - ");
  }
  return style.section("Ruled out", text);
}

}  // namespace

std::string tuning_text(const Tuning& tuning, const Style& style) {
  std::string text =
      '\n' + style.wrap(reason_of(tuning)) + measured_gain(tuning.objective, style) + shares(tuning, style);
  if (!tuning.notes.empty()) text += '\n';
  for (const auto& note : describe(tuning.notes))
    text += style.wrap(note, style.paint(Tone::warning, "Note: "));
  return text + culprits(tuning.culprits, style);
}

}  // namespace envtune
