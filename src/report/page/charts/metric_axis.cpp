#include "report/page/charts/metric_axis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/names.hpp"

namespace envtune::page {
namespace {

// Its name, and its size in `unit`.
std::pair<std::string, double> unit_suiting(const std::string& unit, double largest) {
  if (unit == "s" && largest < 1) return {"ms", 1e-3};
  std::pair suited(unit, 1.0);
  if (unit != "B") return suited;
  for (const auto* name : {"KiB", "MiB", "GiB", "TiB"}) {
    if (largest >= suited.second * 2048) suited = {name, suited.second * 1024};
  }
  return suited;
}

}  // namespace

MetricAxis::MetricAxis(const Metric& metric, std::span<const double> values)
    : better_(metric.better), title_(metric.name) {
  constexpr double widest_even_ratio = 10;
  if (values.empty()) return;
  const auto [low, high] = std::ranges::minmax(values);
  const auto [unit, size] = unit_suiting(metric.unit, std::max(high, -low));
  unit_size_ = size;
  axis_ = low > 0 && high > low * widest_even_ratio ? Axis::logarithmic(low / size, high / size)
                                                    : Axis::evenly(low / size, high / size);
  if (!unit.empty() && unit != metric.name) title_ += " in " + unit;
}

std::string MetricAxis::remark() const {
  return fmt::format("{} is better{}", name_of(better_), scale_remark());
}

}  // namespace envtune::page
