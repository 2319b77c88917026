#include "report/page/charts/point_marks.hpp"

#include <fmt/format.h>

#include "report/phrases.hpp"
#include "text/json.hpp"

namespace envtune::page {
namespace {

constexpr std::size_t most_large_marks = 60;

struct StateLook {
  Shape shape;
  std::string_view tag;
};

// In the order of Point::State.
constexpr std::array<StateLook, 5> state_looks{{{Shape::disc, ""},
                                                {Shape::wedge, "misses a limit"},
                                                {Shape::square, "changes the result"},
                                                {Shape::plus, "is cut short"},
                                                {Shape::cross, "fails"}}};

const StateLook& look_of(const Point& point) { return state_looks.at(static_cast<std::size_t>(point.state)); }

}  // namespace

void PointMarks::add(const Point& point, Place place, const std::string& numbers) {
  const Mark mark{place, fmt::format("{}: {}", brief_name(point), numbers)};
  by_shape_[point.is_answer ? Shape::diamond : look_of(point).shape].push_back(mark);
  if (point.is_baseline()) by_shape_[Shape::ring].push_back(mark);
}

void PointMarks::draw_on(Plot& plot) const {
  for (const auto& [shape, marks] : by_shape_) {
    const bool stays_small = shape == Shape::speck || marks.size() > most_large_marks;
    const double large = shape == Shape::ring ? 2.8 : shape == Shape::diamond ? 1.9 : 1.3;
    plot.add_series({shape, stays_small ? 1 : large, marks});
  }
}

std::string PointMarks::meaning_of(Shape shape) const {
  switch (shape) {
    case Shape::diamond: return fmt::format("{}: {}", chart_->answer_word(), brief_name(*chart_->answer()));
    case Shape::ring: return "baseline";
    case Shape::speck: return "with other settings";
    case Shape::disc: return chart_->limits.empty() ? "works" : "meets every limit";
    default: return std::string(std::ranges::find(state_looks, shape, &StateLook::shape)->tag);
  }
}

View PointMarks::legend() const {
  auto view = View::array();
  for (const auto& [shape, marks] : by_shape_)
    view.push_back({{"shape", shape}, {"label", meaning_of(shape)}, {"count", nullptr}});
  std::reverse(view.begin(), view.end());
  return view;
}

std::string_view fault_of(const Point& point) { return look_of(point).tag; }

std::string tag_of(const Point& point, const ChartPoints& chart) {
  if (point.is_answer) return chart.answer_word();
  std::string state(fault_of(point));
  if (!point.is_baseline()) return state;
  return state.empty() ? "baseline" : "baseline, " + state;
}

std::string brief_name(const Point& point) {
  constexpr std::size_t longest_name = 90;
  return elided(point.name(), longest_name);
}

std::string amount_of(const Metric& metric, double value) {
  const auto amount = format_value(value, metric.unit);
  return metric.unit.empty() ? fmt::format("{} {}", metric.name, amount) : amount;
}

}  // namespace envtune::page
