#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "report/page/charts/chart_points.hpp"
#include "report/page/charts/metric_axis.hpp"
#include "report/page/charts/plot.hpp"
#include "report/page/views.hpp"
#include "report/phrases.hpp"
#include "stats/robust.hpp"
#include "text/json.hpp"

namespace envtune::page {
namespace {

// Charts of further metrics are left out past this many marks, which keeps a page small and quick.
constexpr std::size_t most_marks = 10'000;

constexpr std::size_t most_launches_laid_out_at_once = 2000;

constexpr std::array own_shapes{Shape::disc, Shape::triangle, Shape::square, Shape::diamond, Shape::wedge};

// Launches of one shape.
struct LaunchGroup {
  Shape shape = Shape::speck;
  std::string label;
  std::vector<const Launch*> launches;
};

bool is_counted(const Launch& launch) { return !launch.failure && !launch.request.is_warmup(); }

double largest_movement(const CandidateVerdict& candidate) {
  double largest = 0;
  for (const auto& metric : candidate.metrics)
    largest = std::max(largest, metric.verdict ? metric.movement() : 0);
  return largest;
}

// The candidates that get a shape of their own: those that moved most.
std::vector<std::size_t> featured_in(std::span<const CandidateVerdict> candidates) {
  std::vector<std::size_t> featured(candidates.size());
  std::iota(featured.begin(), featured.end(), 0);
  std::ranges::stable_sort(featured, std::greater{},
                           [&](std::size_t i) { return largest_movement(candidates[i]); });
  featured.resize(std::min(featured.size(), own_shapes.size()));
  std::ranges::sort(featured);
  return featured;
}

// In the order of drawing, so that the unnamed launches lie underneath.
std::vector<LaunchGroup> groups_of(const JudgedRun& judged) {
  const auto candidates = judged.candidates();
  const auto featured = featured_in(candidates);
  enum Fixed : std::size_t { unnamed, baseline, confirming, first_featured };
  std::vector<LaunchGroup> groups{
      {Shape::speck, candidates.empty() ? "combinations tried" : "other settings"},
      {Shape::ring, "baseline"},
      {Shape::triangle, "confirming launches"}};
  for (std::size_t i = 0; i < featured.size(); ++i)
    groups.push_back({own_shapes.at(i), describe(candidates[featured[i]].variation)});
  LaunchGroup uncounted{Shape::plus, "warm-up or cut short"};
  LaunchGroup failed{Shape::cross, "failed"};

  const auto group_for = [&](const Launch& launch) -> LaunchGroup& {
    const auto& request = launch.request;
    if (!is_counted(launch)) return launch.failure && !launch.failure->cut_short ? failed : uncounted;
    if (request.is_baseline()) return groups[baseline];
    if (request.phase == Phase::confirm) return groups[confirming];
    const auto own = std::ranges::find(featured, request.candidate.value_or(SIZE_MAX));
    return groups[own == featured.end() ? unnamed : first_featured + (own - featured.begin())];
  };
  for (const auto& launch : judged.run.launches) group_for(launch).launches.push_back(&launch);
  groups.insert(groups.end(), {std::move(uncounted), std::move(failed)});
  std::erase_if(groups, [](const LaunchGroup& one) { return one.launches.empty(); });
  return groups;
}

std::vector<Metric> charted_metrics(const JudgedRun& judged) {
  auto metrics = judged_by_movement(metrics_in(judged.run), judged.candidates());
  if (metrics.empty()) return {{std::string(wall_time_metric), "s"}};
  metrics.resize(std::min(metrics.size(), std::max<std::size_t>(most_marks / judged.run.launches.size(), 1)));
  return metrics;
}

class TimeAxis {
 public:
  explicit TimeAxis(const Run& run)
      : end_(std::ranges::max_element(run.launches, {}, &Launch::ended)->ended),
        unit_(end_ > std::chrono::hours(3)     ? Unit{"h", Seconds(3600)}
              : end_ > std::chrono::minutes(3) ? Unit{"min", Seconds(60)}
                                               : Unit{"s", Seconds(1)}),
        axis_(Axis::linear(end_ / unit_.length * 1.02)) {}

  [[nodiscard]] double place(const Launch& launch) const { return axis_.place(launch.ended / unit_.length); }

  [[nodiscard]] std::vector<Tick> ticks() const { return axis_.ticks(fmt::format(" {}", unit_.name)); }

 private:
  struct Unit {
    std::string_view name;
    Seconds length;
  };

  Seconds end_;
  Unit unit_;
  Axis axis_;
};

// Where a resume or another shard begins.
std::vector<double> segment_breaks(const Run& run, const TimeAxis& times) {
  std::vector<double> places;
  for (std::size_t i = 1; i < run.launches.size(); ++i) {
    if (run.launches[i].segment != run.launches[i - 1].segment)
      places.push_back(times.place(run.launches[i - 1]));
  }
  return places;
}

std::optional<double> counted_value(const Launch& launch, const Metric& metric) {
  const auto number = is_counted(launch) ? value_of(launch, metric.name) : std::nullopt;
  return number ? std::optional(number->value) : std::nullopt;
}

View launch_chart(const Metric& metric, std::span<const LaunchGroup> groups, const TimeAxis& times,
                  std::span<const double> breaks) {
  constexpr double height = 200;
  std::vector<double> all_values;
  std::vector<std::vector<std::string>> rows;
  for (const auto& group : groups) {
    std::vector<double> values;
    for (const auto* launch : group.launches) {
      if (const auto value = counted_value(*launch, metric)) values.push_back(*value);
    }
    if (values.empty()) continue;
    const auto [low, high] = std::ranges::minmax(values);
    rows.push_back({group.label, format_value(low, metric.unit),
                    format_value(stats::median(values), metric.unit), format_value(high, metric.unit)});
    all_values.insert(all_values.end(), {low, high});
  }

  const MetricAxis up(metric, all_values);
  Plot plot(
      {.title = up.title(), .remark = up.remark(), .spoken = metric.name + " of every launch over time"},
      height);
  if (!all_values.empty()) plot.set_levels(up.ticks());
  plot.add_ticks(times.ticks());
  for (const double place : breaks) plot.add_upright(Stroke::divider, place);
  for (const auto& group : groups) {
    Series series{group.shape};
    for (const auto* launch : group.launches) {
      const auto value = counted_value(*launch, metric);
      series.marks.push_back({{times.place(*launch), value ? up.place(*value) : Plot::below_axis}});
    }
    plot.add_series(std::move(series));
  }
  return {{"plot", plot.view()},
          {"table", rows.empty() ? View() : chart_table({"Launches", "Lowest", "Median", "Highest"}, rows)}};
}

}  // namespace

View launches_view(const JudgedRun& judged) {
  const auto& run = judged.run;
  if (run.launches.size() < 2) return {};
  const TimeAxis times(run);
  const auto groups = groups_of(judged);
  const auto breaks = segment_breaks(run, times);

  auto legend = View::array();
  for (const auto& [shape, label, launches] : groups)
    legend.push_back({{"shape", shape}, {"label", label}, {"count", launches.size()}});
  auto first = View::array();
  auto further = View::array();
  for (const auto& metric : charted_metrics(judged))
    (first.size() < 2 ? first : further).push_back(launch_chart(metric, groups, times, breaks));
  return {{"legend", std::move(legend)},
          {"is_long", run.launches.size() > most_launches_laid_out_at_once},
          {"has_breaks", !breaks.empty()},
          {"of_shards", judged.shards.size() > 1},
          {"further_count", further.empty() ? "" : count_of(further.size(), "more metric")},
          {"charts", std::move(first)},
          {"further", std::move(further)}};
}

}  // namespace envtune::page
