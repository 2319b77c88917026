#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/page/charts/plot.hpp"
#include "report/page/views.hpp"
#include "report/phrases.hpp"
#include "text/json.hpp"

namespace envtune::page {
namespace {

std::string progress_sentence(const Tuning& tuning, const std::optional<Gain>& confirmed) {
  const auto change = [&](double gain) { return describe_change(tuning.objective, gain); };
  const auto& last = tuning.progress.back();
  auto text = fmt::format("After {}, the search believed {}", count_of(last.launches, "launch", "launches"),
                          last.gain == 1 ? "in no gain" : "its best to be " + change(last.gain));
  return confirmed ? fmt::format("{}; fresh launches found it {}.", text, change(confirmed->typical))
                   : text + '.';
}

View progress_chart(const Tuning& tuning, const Run& run) {
  constexpr double height = 200;
  if (tuning.progress.empty()) return {};
  std::vector<Gain> gains;
  for (const auto& step : tuning.progress) gains.push_back({step.gain});
  const auto confirmed = tuning.best.empty() ? std::nullopt : tuning.objective.gain;
  if (confirmed) gains.push_back(*confirmed);
  // From 5 on, every tick is a whole number.
  const auto across = Axis::linear(std::max(static_cast<double>(run.launches.size()) * 1.02, 5.0));
  const auto up = Axis::for_gains(gains, run.options.margin);
  const auto place_of = [&](std::size_t launches, double gain) {
    return Place{across.place(static_cast<double>(launches)), up.place(gain)};
  };

  Plot plot(
      {"Gain", "higher is better · log axis", "launches made", "The best gain so far, by launches made"},
      height);
  std::vector<Tick> levels;
  for (const double gain : up.gain_ticks()) levels.push_back({up.place(gain), fmt::format("{:.3g}×", gain)});
  plot.set_levels(std::move(levels));
  plot.add_ticks(across.ticks());
  TuningStep before;
  for (const auto& step : tuning.progress) {
    plot.add_line(Stroke::progress, place_of(before.launches, before.gain),
                  place_of(step.launches, step.gain));
    before = step;
  }
  if (confirmed) {
    const auto& [typical, low, high] = *confirmed;
    const auto at_end = [&](double gain) { return place_of(run.launches.size(), gain); };
    plot.add_line(Stroke::interval, at_end(low.value_or(typical)), at_end(high.value_or(typical)));
    plot.add_series({Shape::triangle, 1.3, {{at_end(typical)}}});
    plot.add_label({Label::Role::key_point, at_end(typical), {"confirmed"}});
  }
  return {{"plot", plot.view()},
          {"confirmed", confirmed.has_value()},
          {"sentence", progress_sentence(tuning, confirmed)}};
}

}  // namespace

View tuning_view(const JudgedRun& judged) {
  const auto* tuning = std::get_if<Tuning>(&judged.conclusion.findings);
  if (tuning == nullptr) return {};
  auto kept = View::array();
  for (const auto& [setting, share] : tuning->best)
    kept.push_back(
        {{"settings", settings_view({setting})}, {"share", std::lround(std::clamp(share, 0.0, 1.0) * 100)}});
  if (!tuning->knows_shares()) kept.clear();
  auto searched = View::array();
  for (const auto& knob : judged.run.plan.knobs)
    searched.push_back({{"settings", settings_view(knob.choices)}});
  return {{"progress", progress_chart(*tuning, judged.run)},
          {"has_kept", !kept.empty()},
          {"kept", std::move(kept)},
          {"searched", std::move(searched)}};
}

}  // namespace envtune::page
