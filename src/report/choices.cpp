#include "report/choices.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "environment/user_shell.hpp"
#include "report/catalogue_facts.hpp"
#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"
#include "run/metrics.hpp"
#include "run/requirements.hpp"
#include "stats/robust.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

std::string plain_name_of(const MetricVerdict& metric) {
  static const std::map<std::string_view, std::string_view> built_in{
      {wall_time_metric, "run time"},    {"cpu_time", "processor time"},
      {"peak_host_memory", "memory"},    {gpu_memory_metric, "GPU memory"},
      {gpu_energy_metric, "GPU energy"}, {server_start_metric, "server start-up"}};
  const auto found = built_in.find(metric.name);
  return found == built_in.end() ? printable(metric.name) : std::string(found->second);
}

std::string before_and_after(const MetricVerdict& metric) {
  if (!metric.baseline || !metric.value) return {};
  return format_value(metric.baseline, metric.unit) + " → " + format_value(metric.value, metric.unit);
}

Guidance::Effect effect_on(const MetricVerdict& metric) {
  return {plain_name_of(metric), before_and_after(metric), describe_change(metric, metric.gain->typical)};
}

void add_effect(Guidance::Choice& choice, const MetricVerdict& metric) {
  (metric.gain->typical > 1 ? choice.gains : choice.costs).push_back(effect_on(metric));
  if (!metric.mean_gain) return;
  (*metric.mean_gain > 1 ? choice.gains : choice.costs)
      .push_back({plain_name_of(metric) + " on average, with the stalls", "",
                  describe_change(metric, *metric.mean_gain)});
}

std::string what_got_no_worse(const CandidateVerdict& outcome) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> names;
  for (const auto& metric : outcome.metrics) {
    if (!metric.has_moved() && metric.gain && metric.name != gpu_busy_metric)
      names.push_back(plain_name_of(metric));
  }
  if (names.empty() || names.size() > most_named) return "None was seen in what was measured.";
  return fmt::format("None was seen in {}.", join_words(names, "or"));
}

std::vector<std::string> catches_among(const Notes& notes, const Settings& settings) {
  std::vector<std::string> catches;
  for (const auto& note : notes) {
    if (is_catch(note)) catches.push_back(describe(note));
  }
  std::ranges::move(catches_of(settings), std::back_inserter(catches));
  return catches;
}

// tune's objective has no value before its confirmation begins.
std::optional<double> median_at_baseline(const Run& run, std::string_view metric) {
  std::vector<double> values;
  for (const auto* launch : baseline_launches(run)) {
    if (const auto number = value_of(*launch, metric)) values.push_back(number->value);
  }
  return values.empty() ? std::nullopt : std::optional(stats::median(values));
}

}  // namespace

Guidance::Choice choice_of(const CandidateVerdict& outcome, const Settings& to_set, const Run& run) {
  const auto& settings = outcome.variation.settings;
  Guidance::Choice choice{outcome.variation};
  for (const auto& metric : moved_metrics(outcome)) add_effect(choice, metric);
  for (const auto& metric : outcome.metrics) {
    if (is_side_cost(metric)) choice.costs.push_back(effect_on(metric));
  }
  if (choice.costs.empty()) choice.without_cost = what_got_no_worse(outcome);
  choice.requirements_met =
      texts_of(run.options.requirements, [](const Requirement& it) { return printable(it.text); });
  choice.catches = catches_among(outcome.notes, settings);
  choice.variable_lines =
      texts_of(variables_among(to_set), [](const Setting& it) { return line_to_paste(it, user_shell()); });
  choice.command_lines = lines_to_run(run.options.program, settings);
  return choice;
}

Guidance::Choice estimated_choice(const Variation& variation, MetricVerdict metric, const Notes& cautions,
                                  const Run& run) {
  Guidance::Choice choice{.variation = variation,
                          .catches = catches_among(cautions, variation.settings),
                          .without_cost = "Not known until it is confirmed."};
  if (!metric.gain) return choice;
  const double gain = metric.gain->typical;
  if (!metric.baseline) metric.baseline = median_at_baseline(run, metric.name);
  if (metric.baseline) metric.value = *metric.baseline * (metric.better == Better::higher ? gain : 1 / gain);
  auto effect = effect_on(metric);
  effect.change.insert(0, "about ");
  (gain >= 1 ? choice.gains : choice.costs).push_back(std::move(effect));
  return choice;
}

Guidance::Choice undoing_slowdown(const Bisection& bisection) {
  auto metric = bisection.metrics.front();
  const auto at_good_side = std::exchange(metric.baseline, metric.value);
  metric = metric.moved_to(bisection.rest.value ? bisection.rest.value : at_good_side);
  Guidance::Choice choice{.without_cost = "Whatever the variable was set for."};
  if (metric.gain) add_effect(choice, metric);
  return choice;
}

bool is_catch(const Note& note) {
  const auto* about = std::get_if<note::AboutSetting>(&note);
  return std::holds_alternative<note::Risky>(note) || std::holds_alternative<Reach>(note) ||
         (about != nullptr && about->fact == note::SettingFact::unvouched);
}

}  // namespace envtune
