#include "report/page/charts/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::page {
namespace {

// Widths of a figure in pixels. Each range has labels of its own, and charts.css shows the set that applies.
struct WidthRange {
  std::string_view name;
  double least = 0;
  double most = 0;
};
constexpr std::array<WidthRange, 4> width_ranges{
    {{"tiny", 268, 315}, {"narrow", 315, 440}, {"medium", 440, 700}, {"wide", 700, 1050}}};

// A series longer than this skips each mark that another of its own would cover.
constexpr std::size_t most_unthinned_marks = 500;

std::string x_text(const Place& place) { return fmt::format("{:.1f}", place.across); }
std::string y_text(const Place& place) { return fmt::format("{:.1f}", 100 - place.up); }

std::vector<Mark> uncovered_marks(const std::vector<Mark>& marks) {
  // Percentages of a wide chart that make about half a mark.
  constexpr double cell_width = 0.4;
  constexpr double cell_height = 2;
  std::set<std::pair<long, long>> covered;
  std::vector<Mark> kept;
  std::ranges::copy_if(marks, std::back_inserter(kept), [&](const Mark& mark) {
    const auto [across, up] = mark.place;
    return covered.emplace(std::lround(across / cell_width), std::lround(up / cell_height)).second;
  });
  return kept;
}

View series_view(const Series& series) {
  const bool is_crowd = series.marks.size() > most_unthinned_marks;
  // One path of round-ended strokes costs a browser far less than an element for each dot.
  const bool is_one_path = is_crowd && (series.shape == Shape::speck || series.shape == Shape::disc);
  std::string dots;
  auto marks = View::array();
  for (const auto& [place, tooltip] : is_crowd ? uncovered_marks(series.marks) : series.marks) {
    if (is_one_path) {
      dots += fmt::format("M{} {}h.01", x_text(place), y_text(place));
    } else {
      marks.push_back({{"x", x_text(place)}, {"y", y_text(place)}, {"tooltip", tooltip}});
    }
  }
  return {{"shape", series.shape},
          {"scale", series.scale == 1 ? View() : View(series.scale)},
          {"dots", std::move(dots)},
          {"marks", std::move(marks)}};
}

}  // namespace

Plot Plot::of_rows(Captions captions, std::span<const Row> rows) {
  constexpr double row_height = 44;
  Plot plot(std::move(captions), row_height * static_cast<double>(rows.size()));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Place start{0, place_of_row(row, rows.size())};
    const auto tag = rows[row].tag.empty() ? "" : fmt::format(" ({})", rows[row].tag);
    const auto within = [&](std::size_t width) { return elided(rows[row].name, width - tag.size()) + tag; };
    plot.add_line(Stroke::grid, start, {100, start.up});
    plot.add_label({Label::Role::row, start, {within(72), within(34)}});
  }
  return plot;
}

double Plot::place_of_row(std::size_t row, std::size_t rows) {
  return 100 - 100 * (static_cast<double>(row) + 0.68) / static_cast<double>(rows);
}

void Plot::add_ticks(std::span<const Tick> ticks) {
  for (const auto& [at, label] : ticks) add_label({Label::Role::tick, {at, 0}, {label}});
}

void Plot::add_line(Stroke stroke, Place from, Place to) { lines_.push_back({stroke, from, to}); }

std::vector<Obstacle> Plot::obstacles() const {
  constexpr double mark_radius = 3.6;
  std::vector<Obstacle> all;
  for (const auto& [stroke, from, to] : lines_) {
    if (stroke != Stroke::grid && stroke != Stroke::divider && stroke != Stroke::spread)
      all.push_back({from, to, 1});
  }
  for (const auto& series : series_) {
    for (const auto& mark : series.marks) all.push_back({mark.place, mark.place, mark_radius * series.scale});
  }
  return all;
}

Frame Plot::frame(double narrowest, double widest) const {
  constexpr double side_room = 12;
  std::size_t columns = 0;
  for (const auto& level : levels_) columns = std::max(columns, display_width(level.label));
  const double gutter = columns == 0 ? 0 : std::ceil(static_cast<double>(columns) * column_width) + side_room;
  const bool has_marks_below = std::ranges::any_of(series_, [](const Series& series) {
    return std::ranges::any_of(series.marks, [](const Mark& mark) { return mark.place.up < 0; });
  });
  return {.narrowest = narrowest - gutter - side_room,
          .widest = widest - gutter - side_room,
          .height = height_,
          .gutter = gutter,
          .tick_drop = has_marks_below ? 34. : 16.};
}

View Plot::view() const {
  const auto level_view = [](const Tick& level) -> View {
    return {{"y", y_text({0, level.at})}, {"label", level.label}};
  };
  const auto line_view = [](const Line& line) -> View {
    return {{"stroke", line.stroke},
            {"x1", x_text(line.from)},
            {"y1", y_text(line.from)},
            {"x2", x_text(line.to)},
            {"y2", y_text(line.to)}};
  };
  const auto in_the_way = obstacles();

  auto labels = labels_;
  std::ranges::stable_sort(labels, {}, &Label::role);
  const auto label_set = [&](const WidthRange& range) -> View {
    return {{"widths", range.name},
            {"labels", arranged_labels(labels, in_the_way, frame(range.least, range.most))}};
  };
  const auto margins = frame(0, 0);
  return {{"title", captions_.title},
          {"remark", captions_.remark},
          {"across", captions_.across},
          {"spoken", captions_.spoken},
          {"height", height_},
          {"gutter", margins.gutter},
          {"foot", margins.tick_drop + 10},
          {"hatched", hatched_ ? View{{"from", hatched_->first}, {"to", hatched_->second}} : View()},
          {"levels", array_of(levels_, level_view)},
          {"lines", array_of(lines_, line_view)},
          {"series", array_of(series_, series_view)},
          {"label_sets", array_of(width_ranges, label_set)}};
}

View chart_table(const std::vector<std::string>& columns, std::span<const std::vector<std::string>> rows,
                 std::size_t left_out) {
  const auto row_view = [](const std::vector<std::string>& row) -> View {
    auto cells = View::array();
    for (const auto& cell : std::span(row).subspan(1)) cells.push_back(cell.empty() ? "–" : cell);
    return {{"heading", row.front()}, {"cells", std::move(cells)}};
  };
  return {{"columns", columns},
          {"rows", array_of(rows, row_view)},
          {"left_out", left_out == 0 ? "" : count_of(left_out, "more row")}};
}

}  // namespace envtune::page
