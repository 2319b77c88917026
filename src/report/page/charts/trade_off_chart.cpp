#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/page/charts/charts.hpp"
#include "report/page/charts/metric_axis.hpp"
#include "report/page/charts/point_marks.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"
#include "report/summary.hpp"
#include "text/pattern.hpp"

namespace envtune::page {
namespace {

constexpr std::size_t most_unasked_trade_offs = 2;
constexpr std::size_t most_named_points = 12;
constexpr std::size_t most_listed_points = 30;

/// The objective against one cost, which may have a limit.
class TradeOff {
 public:
  TradeOff(const ChartPoints& chart, Metric objective, Metric cost, const Limit* limit)
      : chart_(&chart), objective_(std::move(objective)), cost_(std::move(cost)), limit_(limit) {
    for (const auto& point : chart.points) {
      const auto gain = point.spread_of(objective_);
      if (const auto cost_of_it = cost_of(point); gain && cost_of_it)
        pairs_.push_back({&point, is_one_metric() && !is_share() ? *cost_of_it : gain->typical, *cost_of_it});
    }
    std::ranges::stable_sort(pairs_, [&](const Pair& one, const Pair& other) {
      return is_better(objective_, one.objective, other.objective);
    });
  }

  [[nodiscard]] bool has_points() const { return pairs_.size() > 1; }

  [[nodiscard]] Chart chart() const {
    PointMarks marks(*chart_);
    const auto across = cost_axis();
    auto plot = is_one_metric() ? rows(across, marks) : scatter(across, marks);
    plot.add_ticks(across.ticks());
    const bool is_hatched = limit_ != nullptr && draw_limit(across, plot);
    marks.draw_on(plot);
    Chart chart{title(), limit_ != nullptr ? tally() + ' ' + outcome() : outcome()};
    chart.plot = plot.view();
    chart.legend = marks.legend();
    chart.hatching = is_hatched ? "misses " + limit_->requirement->text : "";
    chart.note = note();
    if (chart_->is_tuning())
      chart.caveat =
          "The search launches most combinations only once or twice, so small differences may be noise.";
    chart.table = table();
    return chart;
  }

 private:
  struct Pair {
    const Point* point = nullptr;
    double objective = 0;
    double cost = 0;

    [[nodiscard]] bool is_key() const { return point->is_answer || point->is_baseline(); }
  };

  [[nodiscard]] bool is_share() const { return limit_ != nullptr && limit_->baseline; }
  [[nodiscard]] bool is_one_metric() const { return objective_.name == cost_.name; }
  [[nodiscard]] bool meets(const Pair& pair) const { return limit_ == nullptr || limit_->allows(pair.cost); }
  [[nodiscard]] const char* noun() const { return chart_->is_tuning() ? "combination" : "setting"; }

  [[nodiscard]] std::optional<double> cost_of(const Point& point) const {
    if (limit_ != nullptr) return limit_->reading_of(point);
    const auto spread = point.spread_of(cost_);
    return spread ? std::optional(spread->typical) : std::nullopt;
  }

  // The baseline, the answer, and the best of the rest.
  [[nodiscard]] std::vector<Pair> leading(std::size_t most) const {
    auto room = most - static_cast<std::size_t>(std::ranges::count_if(pairs_, &Pair::is_key));
    std::vector<Pair> kept;
    for (const auto& pair : pairs_) {
      if (pair.is_key() || room > 0) kept.push_back(pair);
      if (!pair.is_key() && room > 0) --room;
    }
    return kept;
  }

  // What is said

  [[nodiscard]] std::string title() const {
    if (is_one_metric()) return objective_.name + " against its limit";
    return fmt::format("{} against {}", objective_.name, cost_.name);
  }

  [[nodiscard]] std::string cost_text(double cost) const {
    return is_share() ? format_number(cost) + "%" : format_value(cost, cost_.unit);
  }

  [[nodiscard]] std::string numbers_of(const Pair& pair) const {
    auto objective = amount_of(objective_, pair.objective);
    if (is_one_metric())
      return is_share() ? fmt::format("{} ({})", objective, cost_text(pair.cost)) : objective;
    return fmt::format("{} with {} at {}", objective, cost_.name, cost_text(pair.cost));
  }

  [[nodiscard]] const Pair* find_pair(bool (*wanted)(const Point&)) const {
    const auto found = std::ranges::find_if(pairs_, [&](const Pair& pair) { return wanted(*pair.point); });
    return found == pairs_.end() ? nullptr : &*found;
  }

  [[nodiscard]] std::string tally() const {
    std::size_t meeting = 0;
    bool baseline_meets = false;
    for (const auto& pair : pairs_) {
      if (pair.point->is_baseline()) baseline_meets = meets(pair);
      if (!pair.point->is_baseline() && meets(pair)) ++meeting;
    }
    const auto tried = pairs_.size() - 1;
    const auto& requirement = limit_->requirement->text;
    if (meeting == 0) {
      return fmt::format("No {} meets {}, {}.", noun(), requirement,
                         baseline_meets ? "but the baseline does" : "nor does the baseline");
    }
    const auto subject = tried == 1 ? fmt::format("The {}", noun())
                                    : fmt::format("{} of {}", meeting, count_of(tried, noun()));
    return fmt::format("{} {} {}, {}.", subject, meeting == 1 ? "meets" : "meet", requirement,
                       baseline_meets ? "as does the baseline" : "but the baseline does not");
  }

  [[nodiscard]] std::string outcome() const {
    const auto* answer = find_pair([](const Point& point) { return point.is_answer; });
    const auto* baseline = find_pair([](const Point& point) { return point.is_baseline(); });
    const auto& chosen = answer != nullptr ? *answer : baseline != nullptr ? *baseline : pairs_.front();
    auto text = fmt::format("The {} gives {}", answer != nullptr ? chart_->answer_word() : "baseline",
                            numbers_of(chosen));
    const auto* usable = find_pair([](const Point& point) { return point.state == Point::State::usable; });
    if (answer == nullptr && usable != nullptr && !meets(chosen))
      return fmt::format("{}; the best within every limit, {}, gives {}.", text, brief_name(*usable->point),
                         numbers_of(*usable));
    const auto* rival = find_pair([](const Point& point) {
      return !point.is_baseline() && point.state <= Point::State::misses_requirement;
    });
    if (rival != nullptr && !meets(*rival) && !is_one_metric()) {
      return fmt::format("{}; the best past the limit gives {} at {}.", text,
                         amount_of(objective_, rival->objective), cost_text(rival->cost));
    }
    if (rival != nullptr && limit_ == nullptr && answer == nullptr)
      return fmt::format("{}; {} gives {}.", text, brief_name(*rival->point), numbers_of(*rival));
    if (answer == nullptr || baseline == nullptr) return text + '.';
    return fmt::format("{}, and the baseline {}.", text, numbers_of(*baseline));
  }

  [[nodiscard]] std::string note() const {
    auto text = fmt::format("Each mark is the typical launch of one {}.", noun());
    if (const auto unplaced = chart_->points.size() - pairs_.size(); unplaced > 0)
      text += fmt::format(" Not drawn: {} that failed or gave no number.", count_of(unplaced, noun()));
    if (is_one_metric() && pairs_.size() > most_named_points) text += " Only the best are drawn.";
    return text;
  }

  [[nodiscard]] View table() const {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [point, objective, cost] : leading(most_listed_points)) {
      rows.push_back({point->name(), format_value(objective, objective_.unit), cost_text(cost),
                      tag_of(*point, *chart_)});
    }
    return chart_table(
        {"Setting", objective_.name, cost_.name + (is_share() ? ", of the baseline's" : ""), "Note"}, rows,
        pairs_.size() - rows.size());
  }

  // What is drawn

  // A distant limit stays off the axis, where it would squeeze points that differ into one spot.
  [[nodiscard]] MetricAxis cost_axis() const {
    constexpr double least_room_for_points = 15;
    constexpr double least_difference = 0.2;
    auto metric = cost_;
    if (is_share()) metric.unit = "% of the baseline's";
    std::vector<double> costs;
    for (const auto& pair : pairs_) costs.push_back(pair.cost);
    MetricAxis without_limit(metric, costs);
    if (limit_ == nullptr) return without_limit;
    const auto [low, high] = std::ranges::minmax(costs);
    const MetricAxis with_limit(metric, std::array{low, high, limit_->value});
    const bool is_squeezed = high - low > std::max(high, -low) * least_difference &&
                             with_limit.place(high) - with_limit.place(low) < least_room_for_points;
    return is_squeezed ? without_limit : with_limit;
  }

  [[nodiscard]] Plot scatter(const MetricAxis& across, PointMarks& marks) const {
    constexpr double height = 260;
    std::vector<double> objectives;
    for (const auto& pair : pairs_) objectives.push_back(pair.objective);
    const MetricAxis up(objective_, objectives);
    Plot plot({up.title(), up.remark(), across.title() + across.scale_remark(), title()}, height);
    plot.set_levels(up.ticks());
    for (const auto& pair : pairs_) {
      const Place place{across.place(pair.cost), up.place(pair.objective)};
      marks.add(*pair.point, place, numbers_of(pair));
      const auto name = pair.point->name();
      const auto word = chart_->answer_word();
      if (pair.point->is_answer) {
        plot.add_label({Label::Role::key_point, place, {fmt::format("{}: {}", word, name), word}});
      } else if (pair.point->is_baseline()) {
        plot.add_label({Label::Role::key_point, place, {name}});
      } else if (pairs_.size() <= most_named_points) {
        plot.add_label({Label::Role::other_point, place, {elided(name, 40)}});
      }
    }
    return plot;
  }

  // Against itself, a metric would only give a diagonal.
  [[nodiscard]] Plot rows(const MetricAxis& across, PointMarks& marks) const {
    const auto shown = leading(most_named_points);
    std::vector<Plot::Row> names;
    for (const auto& pair : shown) {
      marks.add(*pair.point, {across.place(pair.cost), Plot::place_of_row(names.size(), shown.size())},
                numbers_of(pair));
      names.push_back({pair.point->name(), pair.point->is_answer ? chart_->answer_word() : ""});
    }
    return Plot::of_rows({.across = across.title() + across.scale_remark(), .spoken = title()}, names);
  }

  // Returns whether any of the plot lies on the side that misses.
  bool draw_limit(const MetricAxis& across, Plot& plot) const {
    const double at = across.place(limit_->value);
    auto words =
        fmt::format("limit: {} {}", limit_->is_upper ? "at most" : "at least", cost_text(limit_->value));
    if (across.holds(limit_->value)) {
      plot.add_upright(Stroke::limit, at);
    } else {
      words =
          fmt::format("{}limit: {}{}", at == 0 ? "← " : "", limit_->requirement->text, at == 0 ? "" : " →");
    }
    plot.add_label({Label::Role::limit, {at, 100}, {words, elided(words, 30)}});
    const double end = limit_->is_upper ? 100 : 0;
    if (at != end) plot.hatch(std::min(at, end), std::max(at, end));
    return at != end;
  }

  const ChartPoints* chart_;
  Metric objective_;
  Metric cost_;
  const Limit* limit_;
  std::vector<Pair> pairs_;  // The best objective first.
};

bool is_memory_or_latency(const Metric& metric) {
  static const Pattern latency(R"((?i)(memory|vram|latency|ttft|\bp\d\d))");
  return metric.better == Better::lower && (metric.unit == "B" || latency.last_match(metric.name));
}

// By a tenth, and clear of the baseline's launches.
bool plainly_moves(const Metric& metric, const ChartPoints& chart) {
  constexpr double least_factor = 1.1;
  constexpr std::size_t fewest_launches = 3;
  const auto usual = chart.points.front().spread_of(metric);
  return usual && std::ranges::any_of(chart.points, [&](const Point& point) {
           const auto own = point.launches.size() < fewest_launches ? std::nullopt : point.spread_of(metric);
           return own && (own->low > usual->high * least_factor || own->high * least_factor < usual->low);
         });
}

// What the first screen gives as a cost gets its picture, however few the launches.
bool is_stated_cost(const Metric& metric, const Summary& summary) {
  return std::ranges::any_of(summary.outcomes, [&](const CandidateVerdict& outcome) {
    const auto own = std::ranges::find(outcome.metrics, metric.name, &MetricVerdict::name);
    return outcome.verdict == Verdict::better && own != outcome.metrics.end() && is_side_cost(*own);
  });
}

}  // namespace

std::vector<Chart> trade_off_charts(const ChartPoints& chart) {
  const auto judged = judged_by_movement(chart.metrics, chart.judged->candidates());
  if (judged.empty()) return {};
  const auto is_free = [&](const Metric& metric) {
    return std::ranges::none_of(chart.limits, [&](const Limit& it) { return it.metric.name == metric.name; });
  };
  const auto is_gain = [&](const Metric& metric) { return is_free(metric) && !is_memory_or_latency(metric); };
  auto objective = std::ranges::find_if(judged, is_gain);
  if (objective == judged.end()) objective = std::ranges::find_if(judged, is_free);
  if (objective == judged.end() || judged.front().is_figure) objective = judged.begin();

  std::vector<Chart> charts;
  const auto add = [&](const Metric& cost, const Limit* limit) {
    if (const TradeOff it(chart, *objective, cost, limit); it.has_points()) charts.push_back(it.chart());
  };
  for (const auto& limit : chart.limits) add(limit.metric, &limit);
  // The suite's workloads are separate programs, so one's latency is not the price of another's speed.
  if (!chart.limits.empty() || chart.judged->run.options.program.suite) return charts;
  const auto summary = summary_of(*chart.judged);
  for (const auto& metric : chart.metrics) {
    if (charts.size() < most_unasked_trade_offs && metric.name != objective->name &&
        is_memory_or_latency(metric) && (plainly_moves(metric, chart) || is_stated_cost(metric, summary)))
      add(metric, nullptr);
  }
  return charts;
}

}  // namespace envtune::page
