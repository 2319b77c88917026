#include "report/run_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

using Sentences = std::vector<std::string>;

Table metric_table(std::string first_column) {
  return {.header = {std::move(first_column), "Verdict", "Baseline", "With it", "Change", "Likely range"},
          .indent = 2};
}

std::vector<std::string> metric_row(std::string label, std::string verdict, const MetricVerdict& metric) {
  return {std::move(label),
          std::move(verdict),
          format_value(metric.baseline, metric.unit),
          format_value(metric.value, metric.unit),
          metric.gain ? describe_change(metric, metric.gain->typical) : "",
          describe_range(metric)};
}

std::string painted_verdict(const CandidateVerdict& candidate, const Style& style) {
  return style.paint(tone_of(candidate.verdict), verdict_label(candidate));
}

// A note that every measured candidate has is said once, for the run.
Sentences shared_notes(std::span<const CandidateVerdict> candidates) {
  if (std::ranges::count_if(candidates, [](const auto& candidate) { return !candidate.failure; }) < 2)
    return {};
  std::optional<Sentences> shared;
  for (const auto& candidate : candidates) {
    if (candidate.failure) continue;
    const auto own = describe(candidate.notes);
    if (!shared) shared = own;
    std::erase_if(*shared, [&](const std::string& note) { return !has(own, note); });
  }
  return *shared;
}

// The reason and the notes, which stand below the table.
std::string details_of(const CandidateVerdict& candidate, const Sentences& shared, bool with_slow_launches,
                       const Style& style) {
  Sentences details;
  const bool has_stalls =
      std::ranges::any_of(candidate.metrics, [](const auto& metric) { return metric.mean_gain.has_value(); });
  if (const auto reason = reason_of(candidate); (!candidate.has_effect() || has_stalls) && !reason.empty())
    details.push_back(as_sentence(reason));
  if (with_slow_launches) details.push_back(describe_slow_launches(candidate));
  std::ranges::copy_if(describe(candidate.notes), std::back_inserter(details),
                       [&](const auto& note) { return !has(shared, note); });
  std::string text;
  for (const auto& detail : details) text += detail.empty() ? "" : style.wrap(detail, "  - ");
  return text;
}

std::string unjudged_metrics(const CandidateVerdict& candidate, const Style& style) {
  Sentences costs;
  for (const auto& metric : candidate.metrics) {
    if (metric.verdict) continue;
    costs.push_back(fmt::format("{} {} → {}", printable(metric.name),
                                format_value(metric.baseline, metric.unit),
                                format_value(metric.value, metric.unit)));
  }
  return costs.empty() ? "" : style.wrap("Not judged: " + join(costs, ", ") + '.', "  - ");
}

// Drops the values, then the range, until each row of a long table fits on one line.
Table narrowed(Table table, const Style& style) {
  constexpr std::size_t most_rows_as_blocks = 3;
  const auto fits = [&] {
    const auto text = table.render({.width = SIZE_MAX});
    return std::ranges::all_of(split(text, '\n'),
                               [&](auto line) { return display_width(line) <= style.width; });
  };
  for (const auto& titles : {Sentences{"Baseline", "With it"}, Sentences{"Likely range"}}) {
    if (table.rows.size() <= most_rows_as_blocks || fits()) break;
    for (const auto& title : titles) {
      const auto column = std::ranges::find(table.header, title) - table.header.begin();
      table.header.erase(table.header.begin() + column);
      for (auto& row : table.rows) row.erase(row.begin() + column);
    }
  }
  return table;
}

std::string objective_table(const JudgedRun& judged, const Sentences& shared, const Style& style) {
  const bool in_detail = judged.run.options.mode == Mode::try_settings;
  auto table = metric_table("Setting");
  // In a long list, settings of which the same is to be said share a paragraph.
  constexpr std::size_t longest_short_list = 10;
  const bool is_long = judged.candidates().size() > longest_short_list;
  std::vector<std::pair<std::string, Sentences>> settings_by_text;
  for (const auto& candidate : judged.candidates()) {
    const auto setting = describe(candidate.variation);
    table.rows.push_back(metric_row(setting, painted_verdict(candidate, style),
                                    candidate.metrics.empty() ? MetricVerdict{} : candidate.metrics.front()));
    const auto text =
        details_of(candidate, shared, true, style) + (in_detail ? unjudged_metrics(candidate, style) : "");
    if (text.empty()) continue;
    const auto known = std::ranges::find(settings_by_text, text, &std::pair<std::string, Sentences>::first);
    (is_long && known != settings_by_text.end() ? *known : settings_by_text.emplace_back(text, Sentences()))
        .second.push_back(setting);
  }
  std::string details;
  for (const auto& [text, settings] : settings_by_text)
    details += '\n' + style.wrap(style.paint(Tone::bold, join(settings, ", "))) + text;
  const auto title = printable(judged.conclusion.objective.value_or("Results"));
  return fmt::format("\n{}\n{}{}", style.paint(Tone::bold, title),
                     narrowed(std::move(table), style).render(style), details);
}

std::string names_with(const CandidateVerdict& candidate, Verdict verdict, std::string_view label,
                       const Style& style) {
  Sentences names;
  for (const auto& metric : candidate.metrics) {
    if (metric.verdict == verdict) names.push_back(printable(metric.name));
  }
  return names.empty() ? "" : style.wrap(fmt::format("{}: {}.", label, join(names, ", ")), "  - ");
}

std::string candidate_table(const CandidateVerdict& candidate, const Sentences& shared, bool in_detail,
                            const Style& style) {
  auto table = metric_table("Metric");
  constexpr std::size_t most_rows_without_effect = 4;
  const auto is_judged = [](const MetricVerdict& metric) { return metric.verdict.has_value(); };
  const bool shows_all = in_detail && !std::ranges::all_of(candidate.metrics, is_judged) &&
                         static_cast<std::size_t>(std::ranges::count_if(candidate.metrics, is_judged)) <=
                             most_rows_without_effect;
  const auto has_row = [&](const MetricVerdict& metric) {
    return shows_all ? is_judged(metric) : metric.has_moved();
  };
  for (const auto& metric : candidate.metrics) {
    if (!has_row(metric)) continue;
    table.rows.push_back(metric_row(printable(metric.name),
                                    style.paint(tone_of(*metric.verdict), name_of(*metric.verdict)), metric));
  }
  auto text = '\n' + style.wrap(fmt::format("{}  {}", style.paint(Tone::bold, describe(candidate.variation)),
                                            painted_verdict(candidate, style)));
  if (!table.rows.empty()) text += table.render(style);
  text += details_of(candidate, shared, in_detail, style);
  if (!in_detail) return text;
  text += unjudged_metrics(candidate, style);
  if (shows_all) return text;
  return text + names_with(candidate, Verdict::same, "The same", style) +
         names_with(candidate, Verdict::inconclusive, "Inconclusive", style);
}

}  // namespace

std::string comparison_text(const JudgedRun& judged, const Style& style) {
  const auto shared = shared_notes(judged.candidates());
  std::string text;
  if (judged.conclusion.objective) {
    text = objective_table(judged, shared, style);
  } else {
    for (const auto& candidate : judged.candidates()) {
      text += candidate_table(candidate, shared, judged.run.options.mode == Mode::try_settings, style);
    }
  }
  if (!shared.empty()) text += '\n' + style.wrap(join(shared, "\n"));
  return text;
}

}  // namespace envtune
