#include "report/page/charts/axis.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace envtune::page {
namespace {

constexpr double least_tick_distance = 12;  // Percent.
constexpr double widest_log = 700;          // exp() of more overflows.

double round_step(double span) {
  const double rough = span / 6;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * decade >= rough) return multiple * decade;
  }
  return 10 * decade;
}

// "250", "0.02", "1.5M".
std::string tick_text(double value) {
  constexpr std::array<std::pair<double, std::string_view>, 3> multiples{
      {{1e12, "T"}, {1e9, "G"}, {1e6, "M"}}};
  for (const auto& [size, letter] : multiples) {
    if (std::abs(value) >= size && std::abs(value) < size * 1e3)
      return fmt::format("{:g}{}", value / size, letter);
  }
  return fmt::format("{:g}", value == 0 ? 0 : value);  // Never "-0".
}

}  // namespace

Axis Axis::linear(double high) { return {0, std::max(high, 1e-3), false}; }

Axis Axis::logarithmic(double low, double high) {
  const double room = std::max((std::log(high) - std::log(low)) * 0.06, 0.002);
  return {std::exp(std::clamp(std::log(low) - room, -widest_log, widest_log - 1)),
          std::exp(std::clamp(std::log(high) + room, 1 - widest_log, widest_log)), true};
}

Axis Axis::evenly(double low, double high) {
  constexpr double largest = 1e300;
  low = std::clamp(low, -largest, largest);
  high = std::clamp(high, -largest, largest);
  const double size = std::max(std::abs(low), std::abs(high));
  if (size < 1 / largest) return {-0.1, 1.1, false};
  const double reach = std::max(high - low, size / 10) * 0.6;
  return {(low + high) / 2 - reach, (low + high) / 2 + reach, false};
}

Axis Axis::for_gains(const std::vector<Gain>& gains, double margin) {
  double high = 1 + std::max(2 * margin, 0.02);
  double low = 1 / high;
  for (const auto& gain : gains) {
    low = std::min(low, gain.typical);
    high = std::max(high, gain.typical);
  }
  const double reach = std::max(std::sqrt(std::sqrt(high / low)), 1.3);
  const double floor = low / reach;
  const double ceiling = high * reach;
  for (const auto& gain : gains) {
    low = std::min(low, std::max(gain.low.value_or(low), floor));
    high = std::max(high, std::min(gain.high.value_or(high), ceiling));
  }
  return logarithmic(low, high);
}

double Axis::place(double value) const {
  const auto scaled = [&](double number) { return is_log_ ? std::log(number) : number; };
  const double share =
      (scaled(std::clamp(value, low_, high_)) - scaled(low_)) / (scaled(high_) - scaled(low_));
  return std::round(share * 1000) / 10;
}

std::vector<double> Axis::spaced(const std::vector<double>& roundest_first) const {
  std::vector<double> kept;
  for (const double value : roundest_first) {
    const auto is_clear = [&](double other) {
      return std::abs(place(value) - place(other)) >= least_tick_distance;
    };
    if (holds(value) && std::ranges::all_of(kept, is_clear)) kept.push_back(value);
  }
  std::ranges::sort(kept);
  return kept;
}

std::vector<Tick> Axis::ticks(std::string_view suffix) const {
  std::vector<double> values;
  if (is_log_ && high_ / low_ > 8) {
    const auto first = static_cast<int>(std::floor(std::log10(low_)));
    const auto last = static_cast<int>(std::floor(std::log10(high_)));
    for (const double multiple : {1, 5, 2}) {
      for (int power = first; power <= last; ++power) values.push_back(multiple * std::pow(10, power));
    }
  } else {
    const double step = round_step(high_ - low_);
    for (int count = 0; count <= 6; ++count) values.push_back((std::ceil(low_ / step) + count) * step);
  }
  std::vector<Tick> ticks;
  for (const double value : spaced(values)) ticks.push_back({place(value), tick_text(value).append(suffix)});
  return ticks;
}

std::vector<double> Axis::gain_ticks() const {
  constexpr std::array factors{10., 100., 1e3, 1e4, 1e6, 2.,   5.,   30.,
                               3.,  1.5,  1.2, 1.1, 1.3, 1.05, 1.02, 1.01};
  std::vector<double> values{1};
  for (const double factor : factors) values.insert(values.end(), {factor, 1 / factor});
  return spaced(values);
}

}  // namespace envtune::page
