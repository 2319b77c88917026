#pragma once

#include <map>

#include "report/page/charts/chart_points.hpp"
#include "report/page/charts/plot.hpp"

namespace envtune::page {

/// Gives a point the same shape and words in every chart.
class PointMarks {
 public:
  explicit PointMarks(const ChartPoints& chart) : chart_(&chart) {}

  void add(const Point& point, Place place, const std::string& numbers);
  void add_speck(Place place) { by_shape_[Shape::speck].push_back({place}); }

  void draw_on(Plot& plot) const;
  [[nodiscard]] View legend() const;

 private:
  [[nodiscard]] std::string meaning_of(Shape shape) const;

  const ChartPoints* chart_;
  std::map<Shape, std::vector<Mark>> by_shape_;
};

/// Completes "The program …". Empty for a usable point.
std::string_view fault_of(const Point& point);

/// "baseline", "answer", "fails", or empty for any other usable point.
std::string tag_of(const Point& point, const ChartPoints& chart);

/// A point's settings, short enough for a sentence.
std::string brief_name(const Point& point);

/// "950 tok/s", or "score 950" for a metric without a unit.
std::string amount_of(const Metric& metric, double value);

}  // namespace envtune::page
