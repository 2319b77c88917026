#pragma once

#include <optional>

#include "report/page/charts/axis.hpp"
#include "report/page/charts/plot_labels.hpp"

namespace envtune::page {

/// report.mustache defines each.
enum class Shape { speck, disc, wedge, square, plus, cross, triangle, ring, diamond };
constexpr auto names_of(Shape /*tag*/) {
  return std::array{"speck", "disc", "wedge", "square", "plus", "cross", "triangle", "ring", "diamond"};
}

/// charts.css styles each.
enum class Stroke { grid, divider, limit, curve, best_found, spread, progress, interval };
constexpr auto names_of(Stroke /*tag*/) {
  return std::array{"grid", "divider", "limit", "curve", "best-found", "spread", "progress", "interval"};
}

struct Mark {
  Place place;
  std::string tooltip;
};

/// Marks of one shape.
struct Series {
  Shape shape = Shape::disc;
  double scale = 1;
  std::vector<Mark> marks;
};

/// What plot.mustache draws. Every chart with an axis is one.
class Plot {
 public:
  /// Where a mark without a value stands.
  static constexpr double below_axis = -7;

  struct Captions {
    std::string title;   ///< What is measured upwards. May be empty.
    std::string remark;  ///< How to read it.
    std::string across;
    std::string spoken;  ///< For a screen reader.
  };

  Plot(Captions captions, double height) : captions_(std::move(captions)), height_(height) {}

  /// With a named row for each thing, in place of an upright axis. A tag follows its name uncut.
  struct Row {
    std::string name;
    std::string tag;
  };
  static Plot of_rows(Captions captions, std::span<const Row> rows);
  static double place_of_row(std::size_t row, std::size_t rows);

  void set_levels(std::vector<Tick> levels) { levels_ = std::move(levels); }
  void add_ticks(std::span<const Tick> ticks);
  void add_line(Stroke stroke, Place from, Place to);
  void add_upright(Stroke stroke, double across) { add_line(stroke, {across, 0}, {across, 100}); }
  void add_series(Series series) { series_.push_back(std::move(series)); }  ///< Over the earlier ones.
  void add_label(Label label) { labels_.push_back(std::move(label)); }
  void hatch(double from, double to) { hatched_ = {from, to}; }

  [[nodiscard]] View view() const;

 private:
  struct Line {
    Stroke stroke;
    Place from;
    Place to;
  };

  [[nodiscard]] std::vector<Obstacle> obstacles() const;
  [[nodiscard]] Frame frame(double narrowest, double widest) const;

  Captions captions_;
  double height_;
  std::vector<Tick> levels_;
  std::vector<Line> lines_;
  std::vector<Series> series_;
  std::vector<Label> labels_;
  std::optional<std::pair<double, double>> hatched_;
};

/// A chart's numbers, for chart_table.mustache. The first cell of a row is its heading.
View chart_table(const std::vector<std::string>& columns, std::span<const std::vector<std::string>> rows,
                 std::size_t left_out = 0);

}  // namespace envtune::page
