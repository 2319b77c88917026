#pragma once

#include "report/page/charts/chart_points.hpp"
#include "report/page/template.hpp"
#include "text/json.hpp"

namespace envtune::page {

/// A picture with all that explains it, for chart.mustache.
struct Chart {
  std::string title;
  std::string sentence;  ///< What it shows.
  View plot;
  View legend;
  std::string hatching;  ///< What that means, if there is any.
  std::string note;      ///< How to read the picture.
  std::string caveat;    ///< What the numbers do not say.
  View table;
};

/// The objective against each required metric. Without requirements, against memory or latency that moved.
std::vector<Chart> trade_off_charts(const ChartPoints& chart);

/// The objective by the value of a parameter or variable, for those that matter most.
struct CurveCharts {
  std::vector<Chart> drawn;
  std::vector<std::string> left_out;
};
CurveCharts curve_charts(const ChartPoints& chart);

/// For cause_chart.mustache. Null until both environments have run.
View cause_chart(const Bisection& bisection, const Run& run);

}  // namespace envtune::page
