#pragma once

#include <string>
#include <vector>

#include "run/conclusion.hpp"

namespace envtune::page {

struct Tick {
  double at = 0;  ///< A place on an axis.
  std::string label;
};

/// Places values along one side of a chart. Places are percentages, so that a chart takes any width
/// while its text and marks keep their size.
class Axis {
 public:
  static Axis linear(double high);                   ///< From 0.
  static Axis logarithmic(double low, double high);  ///< With a little room at both ends.

  /// With room at both ends, and never so narrow that noise looks like an effect.
  static Axis evenly(double low, double high);

  /// Spans the ratio 1, the margin and every gain, and as much of the intervals as leaves those readable.
  static Axis for_gains(const std::vector<Gain>& gains, double margin);

  [[nodiscard]] bool is_logarithmic() const { return is_log_; }
  [[nodiscard]] bool holds(double value) const { return value >= low_ && value <= high_; }

  /// From 0 to 100, to a tenth. A value off the axis stands at its end.
  [[nodiscard]] double place(double value) const;

  /// Round values, far enough apart for labels on a phone.
  [[nodiscard]] std::vector<Tick> ticks(std::string_view suffix = {}) const;

  /// For ratios: 1, then round factors and their inverses.
  [[nodiscard]] std::vector<double> gain_ticks() const;

 private:
  Axis(double low, double high, bool is_log) : low_(low), high_(high), is_log_(is_log) {}

  [[nodiscard]] std::vector<double> spaced(const std::vector<double>& roundest_first) const;

  double low_;
  double high_;
  bool is_log_;
};

}  // namespace envtune::page
