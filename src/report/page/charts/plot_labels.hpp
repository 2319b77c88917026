#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/page/template.hpp"

// A page has no script to arrange text, so labels are arranged here, for a range of widths at once.
namespace envtune::page {

/// Of a plot's text in pixels. charts.css sets it in a fixed-width font, so that its size is known.
inline constexpr double column_width = 7.3;

/// Percentages of a plot, from its lower left corner.
struct Place {
  double across = 0;
  double up = 0;

  bool operator==(const Place&) const = default;
};

struct Label {
  enum class Role {
    tick,        ///< Under the plot.
    limit,       ///< Over the plot.
    row,         ///< Over the start of a row.
    key_point,   ///< Beside a mark. It covers lesser marks if it must.
    other_point  ///< Beside a mark, where there is room.
  };

  Role role = Role::other_point;
  Place place;
  std::vector<std::string> wordings;  ///< The first that fits is shown.
};

constexpr auto names_of(Label::Role /*tag*/) {
  return std::array{"tick", "limit", "row", "key-point", "other-point"};
}

/// A line that labels keep clear of. A mark is one without length.
struct Obstacle {
  Place from;
  Place to;
  double clearance = 0;  ///< In pixels.
};

/// A plot's size in pixels.
struct Frame {
  double narrowest = 0;
  double widest = 0;
  double height = 0;
  double gutter = 0;     ///< The room on its left.
  double tick_drop = 0;  ///< From its lower edge to the middle of the ticks' text.
};

/// Those that fit at every width of the frame without touching each other. Earlier labels choose first.
View arranged_labels(std::span<const Label> labels, std::span<const Obstacle> obstacles, const Frame& frame);

/// At most `width` columns. It keeps both ends, since settings often differ only in their last letters.
std::string elided(std::string_view text, std::size_t width);

}  // namespace envtune::page
