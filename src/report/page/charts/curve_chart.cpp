#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/page/charts/charts.hpp"
#include "report/page/charts/curve.hpp"
#include "report/page/charts/metric_axis.hpp"
#include "report/page/charts/point_marks.hpp"
#include "report/phrases.hpp"
#include "text/unicode.hpp"

namespace envtune::page {
namespace {

using CurveStep = Curve::Step;

constexpr std::size_t most_curves = 4;
constexpr std::size_t most_curve_rows = 12;
constexpr std::size_t most_listed_steps = 30;
constexpr std::size_t most_joined_steps = 60;  // More make a line by themselves, and have no room for bars.

std::string value_words(const CurveStep& step) {
  const auto brief = elided(step.label, 40);
  return step.number || step.is_description ? brief : fmt::format("'{}'", brief);
}

// Where the values stand along the foot of a plot: a few such as "unset" first, apart, and then the numbers.
class ValueAxis {
 public:
  explicit ValueAxis(const Curve& curve) {
    for (const auto& step : curve.steps) (step.number ? numbers_ : apart_).push_back(&step);
    if (numbers_.empty()) return;
    // As in 0, 1, 4, 16, 64, a first value of 0 often means "off", and must not cost the rest their log axis.
    const bool starts_off = *numbers_.front()->number <= 0;
    const auto positive = std::span(numbers_).subspan(starts_off ? 1 : 0);
    if (!suits_log_axis(positive, starts_off ? 16 : 4)) {
      axis_ = Axis::evenly(*numbers_.front()->number, *numbers_.back()->number);
      return;
    }
    axis_ = Axis::logarithmic(*positive.front()->number, *positive.back()->number);
    if (!starts_off) return;
    apart_.push_back(numbers_.front());
    numbers_.erase(numbers_.begin());
  }

  /// Otherwise each value needs a row for its words.
  [[nodiscard]] bool is_usable() const {
    const auto is_short = [](const CurveStep* step) { return display_width(step->label) <= 6; };
    return numbers_.size() > 1 && apart_.size() <= 2 && std::ranges::all_of(apart_, is_short);
  }

  [[nodiscard]] bool is_logarithmic() const { return axis_.is_logarithmic(); }
  [[nodiscard]] std::span<const CurveStep* const> numbers() const { return numbers_; }
  [[nodiscard]] double start() const { return slot * static_cast<double>(apart_.size()); }

  [[nodiscard]] double place(const CurveStep& step) const {
    const auto own = std::ranges::find(apart_, &step);
    if (own != apart_.end()) return slot * (static_cast<double>(own - apart_.begin()) + 0.5);
    return after_start(axis_.place(*step.number));
  }

  [[nodiscard]] std::vector<Tick> ticks() const {
    std::vector<Tick> ticks;
    for (const auto* step : apart_) ticks.push_back({place(*step), step->label});
    if (numbers_.size() > most_curve_rows) {
      for (const auto& [at, label] : axis_.ticks()) ticks.push_back({after_start(at), label});
    } else {
      for (const auto* step : numbers_) ticks.push_back({place(*step), elided(step->label, 12)});
    }
    return ticks;
  }

 private:
  static constexpr double slot = 20;  // Percent.

  // Whether the middle values lie nearer the middle of a log axis than of an even one.
  static bool suits_log_axis(std::span<const CurveStep* const> steps, double least_ratio) {
    if (steps.size() < 3) return false;
    const double low = *steps.front()->number;
    const double high = *steps.back()->number;
    if (low <= 0 || high < low * least_ratio) return false;
    const double middle = (*steps[steps.size() / 2]->number + *steps[(steps.size() - 1) / 2]->number) / 2;
    return std::abs(std::log(middle / low) / std::log(high / low) - 0.5) <
           std::abs((middle - low) / (high - low) - 0.5);
  }

  [[nodiscard]] double after_start(double place) const { return std::lerp(start(), 100, place / 100); }

  std::vector<const CurveStep*> apart_;
  std::vector<const CurveStep*> numbers_;
  Axis axis_ = Axis::linear(1);
};

class CurveChart {
 public:
  CurveChart(const ChartPoints& chart, const Curve& curve) : chart_(&chart), curve_(&curve), marks_(chart) {}

  [[nodiscard]] Chart draw() {
    const ValueAxis along(*curve_);
    in_rows_ = !along.is_usable();
    auto plot = in_rows_ ? rows() : line(along);
    marks_.draw_on(plot);
    Chart chart{title(), outcome() + ruled_out()};
    chart.plot = plot.view();
    chart.legend = marks_.legend();
    chart.note = "A bar spans the launches, less the highest and the lowest tenth.";
    if (in_rows_ && curve_->steps.size() > most_curve_rows) chart.note += " Only the best values are drawn.";
    chart.caveat = caveat();
    chart.table = table();
    return chart;
  }

 private:
  [[nodiscard]] const Metric& metric() const { return curve_->metric; }

  // In their own order: the baseline's, the answer's, and the best of the rest.
  [[nodiscard]] std::vector<const CurveStep*> leading(std::size_t most) const {
    std::vector<const CurveStep*> steps;
    for (const auto& step : curve_->steps) steps.push_back(&step);
    std::ranges::stable_sort(steps, {}, [&](const CurveStep* step) {
      const double sign = metric().better == Better::higher ? -1 : 1;
      return std::pair(!step->has_baseline() && !step->point->is_answer,
                       step->spread ? sign * step->spread->typical : HUGE_VAL);
    });
    steps.resize(std::min(steps.size(), most));
    std::ranges::sort(steps);
    return steps;
  }

  // What is said

  [[nodiscard]] std::string title() const { return fmt::format("{} by {}", metric().name, curve_->name); }

  [[nodiscard]] std::string outcome() const {
    const auto chosen =
        std::ranges::find_if(curve_->steps, [](const CurveStep& step) { return step.point->is_answer; });

    const auto at_baseline = chart_->points.front().spread_of(metric());
    if (chosen != curve_->steps.end() && chosen->spread && at_baseline) {
      const auto choice = chosen->has_baseline() ? fmt::format("leaves {} as it is", curve_->name)
                                                 : fmt::format("has {} {}", curve_->name, at_value(*chosen));
      return fmt::format("The {} {} and gives {}, against {} at the baseline.", chart_->answer_word(), choice,
                         amount_of(metric(), chosen->spread->typical),
                         format_value(at_baseline->typical, metric().unit));
    }
    std::vector<const CurveStep*> measured;
    for (const auto& step : curve_->steps) {
      if (step.spread) measured.push_back(&step);
    }
    const auto [low, high] =
        std::ranges::minmax(measured, {}, [](const auto* it) { return it->spread->typical; });
    const auto lowest = format_value(low->spread->typical, metric().unit);
    const auto highest = format_value(high->spread->typical, metric().unit);
    if (lowest == highest) return fmt::format("Wherever it was measured, {} is {}.", metric().name, lowest);
    return fmt::format("Over these values, {} goes from {} ({}) to {} ({}).", metric().name, lowest,
                       at_value(*low), highest, at_value(*high));
  }

  static std::string at_value(const CurveStep& step) {
    return step.is_description ? step.label : "at " + value_words(step);
  }

  [[nodiscard]] std::string ruled_out() const {
    constexpr std::size_t most_named = 4;
    std::map<std::string, std::vector<std::string>> by_fault;
    for (const auto& step : curve_->steps) {
      if (const auto fault = fault_of(*step.point); !fault.empty())
        by_fault[std::string(fault)].push_back(value_words(step));
    }
    std::vector<std::string> parts;
    for (const auto& [fault, values] : by_fault) {
      parts.push_back(
          fmt::format("{} with {}", fault,
                      values.size() > most_named ? count_of(values.size(), "value") : join_words(values)));
    }
    if (parts.empty()) return {};
    return fmt::format(" {} {}.", curve_->held ? "The program" : "In the combinations tried, the program",
                       join(parts, ", and "));
  }

  [[nodiscard]] std::string caveat() const {
    if (!curve_->held) {
      return fmt::format(
          "Other settings varied too, so this is not the effect of {} alone: each value shows its best "
          "usable combination.",
          curve_->name);
    }
    if (curve_->held->empty()) return {};
    return fmt::format("All but the baseline also have {}.", elided(describe(*curve_->held), 120));
  }

  [[nodiscard]] View table() const {
    std::vector<std::vector<std::string>> rows;
    for (const auto* step : leading(most_listed_steps)) {
      auto& row =
          rows.emplace_back(std::vector<std::string>{step->label, "", "", tag_of(*step->point, *chart_)});
      if (!step->spread) continue;
      const auto count = step->point->launches.size();
      row[1] = format_value(step->spread->typical, metric().unit);
      row[2] = count == 1
                   ? "1"
                   : fmt::format("{}, from {} to {}", count, format_value(step->spread->low, metric().unit),
                                 format_value(step->spread->high, metric().unit));
    }
    return chart_table({curve_->name, metric().name, "Launches", "Note"}, rows,
                       curve_->steps.size() - rows.size());
  }

  // What is drawn

  [[nodiscard]] MetricAxis metric_axis(std::span<const CurveStep* const> steps) const {
    std::vector<double> values;
    for (const auto* step : steps) {
      if (step->spread) values.insert(values.end(), {step->spread->low, step->spread->high});
      for (const auto* other : step->others) {
        if (const auto spread = other->spread_of(metric())) values.push_back(spread->typical);
      }
    }
    return {metric(), values};
  }

  [[nodiscard]] Place place_of(double along, double level) const {
    return in_rows_ ? Place{level, along} : Place{along, level};
  }

  void draw_step(const CurveStep& step, double along, const MetricAxis& axis, Plot& plot) {
    const auto draw_point = [&](const Point& point, const Spread& spread) {
      const auto place = place_of(along, axis.place(spread.typical));
      marks_.add(point, place, amount_of(metric(), spread.typical));
      if (spread.low < spread.high && curve_->steps.size() <= most_joined_steps)
        plot.add_line(Stroke::spread, place_of(along, axis.place(spread.low)),
                      place_of(along, axis.place(spread.high)));
      if (in_rows_ || (!point.is_answer && !point.is_baseline())) return;
      const auto word = point.is_answer ? chart_->answer_word() : "baseline";
      plot.add_label({Label::Role::key_point, place, {fmt::format("{}: {}", word, step.label), word}});
    };
    for (const auto* other : step.others) {
      const auto spread = other->spread_of(metric());
      if (spread && other->is_baseline()) draw_point(*other, *spread);
      if (spread && !other->is_baseline()) marks_.add_speck(place_of(along, axis.place(spread->typical)));
    }
    if (step.spread) {
      draw_point(*step.point, *step.spread);
    } else {
      marks_.add(*step.point, place_of(along, in_rows_ ? 2 : Plot::below_axis), "no number");
    }
  }

  // The line breaks at a value that failed, and leaves out a baseline that lacks the held settings.
  void join_steps(const ValueAxis& along, const MetricAxis& up, Plot& plot) const {
    std::optional<Place> before;
    for (const auto* step : along.numbers()) {
      if (step->point->is_baseline() && curve_->held && !curve_->held->empty()) continue;
      const auto from = std::exchange(before, std::nullopt);
      if (step->spread) before = Place{along.place(*step), up.place(step->spread->typical)};
      if (from && before) plot.add_line(curve_->held ? Stroke::curve : Stroke::best_found, *from, *before);
    }
  }

  [[nodiscard]] Plot line(const ValueAxis& along) {
    constexpr double height = 220;
    const auto steps = leading(SIZE_MAX);
    const auto up = metric_axis(steps);
    Plot plot(
        {up.title(), up.remark(), curve_->name + (along.is_logarithmic() ? " · log axis" : ""), title()},
        height);
    plot.set_levels(up.ticks());
    plot.add_ticks(along.ticks());
    if (along.start() > 0) plot.add_upright(Stroke::divider, along.start());
    if (steps.size() <= most_joined_steps) join_steps(along, up, plot);
    for (const auto* step : steps) draw_step(*step, along.place(*step), up, plot);
    return plot;
  }

  [[nodiscard]] Plot rows() {
    const auto steps = leading(most_curve_rows);
    const auto across = metric_axis(steps);
    std::vector<Plot::Row> names;
    for (const auto* step : steps) {
      const bool is_plain_baseline = step->has_baseline() && !step->point->is_answer;
      names.push_back({step->label, is_plain_baseline ? "baseline" : tag_of(*step->point, *chart_)});
    }
    auto plot = Plot::of_rows({.across = across.title() + " · " + across.remark(), .spoken = title()}, names);
    plot.add_ticks(across.ticks());
    for (std::size_t row = 0; row < steps.size(); ++row)
      draw_step(*steps[row], Plot::place_of_row(row, steps.size()), across, plot);
    return plot;
  }

  const ChartPoints* chart_;
  const Curve* curve_;
  PointMarks marks_;
  bool in_rows_ = false;
};

}  // namespace

CurveCharts curve_charts(const ChartPoints& chart) {
  CurveCharts charts;
  for (const auto& curve : curves_of(chart)) {
    if (charts.drawn.size() < most_curves) {
      charts.drawn.push_back(CurveChart(chart, curve).draw());
    } else {
      charts.left_out.push_back(curve.name);
    }
  }
  return charts;
}

}  // namespace envtune::page
