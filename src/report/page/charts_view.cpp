#include "report/page/charts/charts.hpp"
#include "report/page/views.hpp"

namespace envtune::page {
namespace {

View chart_view(const Chart& chart) {
  return {{"title", chart.title},   {"sentence", chart.sentence}, {"plot", chart.plot},
          {"legend", chart.legend}, {"hatching", chart.hatching}, {"note", chart.note},
          {"caveat", chart.caveat}, {"table", chart.table}};
}

}  // namespace

View charts_view(const JudgedRun& judged) {
  const auto points = chart_points_of(judged);
  if (points.points.size() < 2) return {};
  const auto trade_offs = trade_off_charts(points);
  const auto curves = curve_charts(points);
  if (trade_offs.empty() && curves.drawn.empty()) return {};
  return {{"has_trade_offs", !trade_offs.empty()},          {"has_limits", !points.limits.empty()},
          {"trade_offs", array_of(trade_offs, chart_view)}, {"has_curves", !curves.drawn.empty()},
          {"curves", array_of(curves.drawn, chart_view)},   {"not_drawn", join_words(curves.left_out)},
          {"of_shards", judged.shards.size() > 1}};
}

}  // namespace envtune::page
