#pragma once

#include "report/page/charts/chart_points.hpp"

namespace envtune::page {

/// What a run shows of the values of one parameter or variable.
struct Curve {
  /// One value.
  struct Step {
    std::string label;
    bool is_description = false;  ///< The label is one such as "unset", and not the value itself.
    std::optional<double> number;
    const Point* point = nullptr;      ///< That stands for it.
    std::optional<Spread> spread;      ///< Of that point.
    std::vector<const Point*> others;  ///< That have this value too.

    [[nodiscard]] bool has_baseline() const;
  };

  std::string name;
  Metric metric;
  std::vector<Step> steps;  ///< Numbers in order, then words as they were given.

  /// The other settings, if they are the same at every step. Otherwise a step is the best with its value.
  std::optional<Settings> held;
};

/// One for each name that took three values or more, those that matter most first.
std::vector<Curve> curves_of(const ChartPoints& chart);

}  // namespace envtune::page
