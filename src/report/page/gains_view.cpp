#include <fmt/format.h>

#include <algorithm>

#include "report/notes.hpp"
#include "report/page/charts/axis.hpp"
#include "report/page/views.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "text/json.hpp"
#include "text/quantity.hpp"

namespace envtune::page {
namespace {

// Past this many rows in all, a setting shows only its largest effects; the heat map has the rest.
constexpr std::size_t most_gain_rows = 1000;

// In a longer list, the settings without an effect would bury the others.
constexpr std::size_t most_unfolded = 10;

std::string slow_words(const MetricVerdict& metric) {
  if (metric.slow_launches == 0) return {};
  return fmt::format("{}, {} at the baseline", count_of(metric.slow_launches, "slow launch", "slow launches"),
                     metric.slow_at_baseline);
}

View gain_row(const MetricVerdict& metric, const Axis& axis, bool of_suite) {
  const auto& [typical, low, high] = *metric.gain;
  const auto known = of_suite ? find_suite_metric(metric.name) : std::nullopt;
  const auto medians =
      format_value(metric.baseline, metric.unit) + " → " + format_value(metric.value, metric.unit);
  return {{"metric", metric.name},
          {"meaning", known ? known->meaning : ""},
          {"verdict", verdict_view(metric.verdict)},
          {"unproven", !metric.has_moved()},
          {"change", describe_change(metric, typical)},
          {"interval", low ? describe_range(metric) : "too few launches to be sure"},
          {"medians", medians},
          {"slow", slow_words(metric)},
          {"at", axis.place(typical)},
          {"from", low ? axis.place(*low) : 0},
          {"to", high ? axis.place(*high) : 100},
          {"open_from", !low || !axis.holds(*low)},
          {"open_to", !high || !axis.holds(*high)}};
}

struct MetricSplit {
  std::vector<MetricVerdict> leading;  ///< The objective, or else the metrics that moved, largest first.
  std::vector<MetricVerdict> others;
};

MetricSplit split_metrics(const CandidateVerdict& outcome, bool has_objective, std::size_t most_rows) {
  MetricSplit split;
  for (const auto& metric : outcome.metrics) {
    const bool leads = has_objective ? metric.verdict.has_value() : metric.has_moved();
    if (metric.gain) (leads ? split.leading : split.others).push_back(metric);
  }
  std::ranges::stable_sort(split.leading, std::greater{}, &MetricVerdict::movement);
  if (outcome.metrics.size() > most_rows) split.others.clear();
  if (split.leading.size() > most_rows) split.leading.resize(most_rows);
  return split;
}

// By verdict, and then by the size of the largest effect.
bool ranks_above(const CandidateVerdict& one, const CandidateVerdict& other) {
  const auto rank = [](const CandidateVerdict& outcome) {
    double largest = 0;
    for (const auto& metric : outcome.metrics)
      largest = std::max(largest, metric.has_moved() ? metric.movement() : 0);
    return std::pair(std::ranges::find(verdicts_best_first, outcome.verdict), -largest);
  };
  return rank(one) < rank(other);
}

// A note that every usable setting carries is said once.
std::vector<std::string> take_shared_notes(std::vector<CandidateVerdict>& outcomes) {
  if (outcomes.size() < 2 || outcomes[1].rounds == 0 || is_ruled_out(outcomes[1].verdict)) return {};
  auto shared = describe(outcomes.front().notes);
  for (const auto& outcome : outcomes) {
    if (outcome.rounds == 0 || is_ruled_out(outcome.verdict)) continue;
    const auto own = describe(outcome.notes);
    std::erase_if(shared, [&](const auto& note) { return !has(own, note); });
  }
  for (auto& outcome : outcomes)
    std::erase_if(outcome.notes, [&](const auto& note) { return has(shared, describe(note)); });
  return shared;
}

View outcome_view(const CandidateVerdict& outcome, const MetricSplit& split, const Axis& axis,
                  bool of_suite) {
  const auto rows = [&](const std::vector<MetricVerdict>& metrics) {
    auto view = View::array();
    for (const auto& metric : metrics) {
      view.push_back(gain_row(metric, axis, of_suite));
      view.back()["first"] = view.size() == 1;
    }
    return view;
  };
  // What the program printed stands among the failures.
  const auto* failure = std::get_if<Failure>(&outcome.reason);
  const auto reason = failure != nullptr ? cause_of(*failure) : reason_of(outcome);
  return {{"settings", settings_view(outcome.variation.settings)},
          {"verdict", verdict_view(outcome)},
          {"reason", outcome.has_effect() ? "" : reason},
          {"has_details", is_ruled_out(outcome.verdict)},
          {"rounds", outcome.rounds == 0 ? "" : count_of(outcome.rounds, "round")},
          {"checked", outcome.checked && outcome.verdict != Verdict::changes_result},
          {"notes", describe(outcome.notes)},
          {"leading", rows(split.leading)},
          {"others", rows(split.others)},
          {"other_count",
           split.others.empty()
               ? ""
               : count_of(split.others.size(), split.leading.empty() ? "metric" : "other metric")}};
}

View gain_axis_view(const Axis& axis, double margin) {
  auto ticks = View::array();
  for (const double gain : axis.gain_ticks())
    ticks.push_back({{"at", axis.place(gain)}, {"label", fmt::format("{:.7g}×", std::max(gain, 1 / gain))}});
  const double band_start = axis.place(1 / (1 + margin));
  return {{"ticks", ticks},
          {"unchanged", axis.place(1)},
          {"band_start", band_start},
          {"band_width", fmt::format("{:.1f}", axis.place(1 + margin) - band_start)}};
}

}  // namespace

View gains_view(const JudgedRun& judged, std::vector<CandidateVerdict> outcomes) {
  if (outcomes.empty()) return {};
  const auto& options = judged.run.options;
  std::ranges::stable_sort(outcomes, ranks_above);
  const auto shared_notes = take_shared_notes(outcomes);

  const auto most_rows = std::max<std::size_t>(most_gain_rows / outcomes.size(), 1);
  std::vector<MetricSplit> splits;
  std::vector<Gain> gains;
  for (const auto& outcome : outcomes) {
    splits.push_back(split_metrics(outcome, judged.conclusion.objective.has_value(), most_rows));
    for (const auto& metric : outcome.metrics) {
      if (metric.gain && metric.verdict) gains.push_back(*metric.gain);
    }
  }
  const auto axis = Axis::for_gains(gains, options.margin);
  auto views = View::array();
  std::size_t folded = 0;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const bool folds = outcomes.size() > most_unfolded && i >= most_unfolded / 2 &&
                       !outcomes[i].has_effect() && !is_ruled_out(outcomes[i].verdict);
    views.push_back(outcome_view(outcomes[i], splits[i], axis, options.program.suite.has_value()));
    views.back()["is_folded"] = folds;
    folded += folds ? 1 : 0;
  }
  return {{"outcomes", std::move(views)},
          {"folded_count", folded == 0 ? "" : count_of(folded, "more setting")},
          {"axis", gains.empty() ? View() : gain_axis_view(axis, options.margin)},
          {"unfolded", outcomes.size() == 1 && splits.front().leading.empty()},
          {"margin", format_percent(options.margin)},
          {"shared_notes", shared_notes}};
}

}  // namespace envtune::page
