#pragma once

#include "report/page/charts/axis.hpp"
#include "run/metrics.hpp"

namespace envtune::page {

/// An axis for some values of a metric, in the unit that suits them: GiB for many bytes, ms for a part of a
/// second. It is logarithmic where they are positive and far apart.
class MetricAxis {
 public:
  MetricAxis(const Metric& metric, std::span<const double> values);

  [[nodiscard]] double place(double value) const { return axis_.place(value / unit_size_); }
  [[nodiscard]] bool holds(double value) const { return axis_.holds(value / unit_size_); }
  [[nodiscard]] std::vector<Tick> ticks() const { return axis_.ticks(); }

  /// "p99 in ms".
  [[nodiscard]] const std::string& title() const { return title_; }

  /// " · log axis", or empty.
  [[nodiscard]] std::string scale_remark() const { return axis_.is_logarithmic() ? " · log axis" : ""; }

  /// "lower is better · log axis".
  [[nodiscard]] std::string remark() const;

 private:
  Better better_;
  double unit_size_ = 1;
  Axis axis_ = Axis::linear(1);
  std::string title_;
};

}  // namespace envtune::page
