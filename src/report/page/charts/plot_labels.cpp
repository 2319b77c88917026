#include "report/page/charts/plot_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::page {
namespace {

constexpr double label_height = 15;
constexpr double label_gap = 3;
constexpr double right_margin = 12;  // As in charts.css.
constexpr double key_mark_radius = 7;
constexpr int widths_checked = 4;

// From a label's place to its text, in pixels to the right and down.
struct TextOffset {
  double right = 0;
  double down = 0;
  double anchor = 0;  // The share of the text that lies to the left of that spot.
};

struct TextBox {
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;
};

struct ArrangedText {
  const Label* label = nullptr;
  std::string text;
  TextOffset offset;

  [[nodiscard]] TextBox box(double width, double height) const {
    const double length = column_width * static_cast<double>(display_width(text));
    const double left = label->place.across / 100 * width + offset.right - offset.anchor * length;
    const double middle = (1 - label->place.up / 100) * height + offset.down;
    return {left, left + length, middle - label_height / 2, middle + label_height / 2};
  }
};

std::vector<TextOffset> offsets_for(Label::Role role, const Frame& frame) {
  switch (role) {
    case Label::Role::tick: return {{0, frame.tick_drop, 0.5}, {right_margin, frame.tick_drop, 1}};
    case Label::Role::limit: return {{0, -11, 0.5}, {4, -11, 1}, {-4, -11, 0}};
    case Label::Role::row: return {{0, -18, 0}};
    case Label::Role::other_point: return {{9, 0, 0}, {-9, 0, 1}, {0, -14, 0.5}, {0, 14, 0.5}};
    case Label::Role::key_point: break;
  }
  return {{0, -19, 0.5}, {13, 0, 0},    {-13, 0, 1}, {0, 19, 0.5}, {-6, -19, 0}, {6, -19, 1},
          {-6, 19, 0},   {6, 19, 1},    {8, -15, 0}, {-8, -15, 1}, {8, 15, 0},   {-8, 15, 1},
          {18, -10, 0},  {-18, -10, 1}, {22, 0, 0},  {-22, 0, 1}};
}

bool boxes_touch(const TextBox& one, const TextBox& other) {
  return one.left < other.right + 2 * label_gap && other.left < one.right + 2 * label_gap &&
         one.top < other.bottom && other.top < one.bottom;
}

bool runs_through(const Obstacle& obstacle, const TextBox& box, double width, double height) {
  const double start = obstacle.from.across / 100 * width;
  const double end = obstacle.to.across / 100 * width;
  const double left = std::max(std::min(start, end), box.left - obstacle.clearance);
  const double right = std::min(std::max(start, end), box.right + obstacle.clearance);
  if (left > right) return false;
  const auto depth_at = [&](double x, double share_if_upright) {
    const double share = start == end ? share_if_upright : (x - start) / (end - start);
    return (1 - std::lerp(obstacle.from.up, obstacle.to.up, share) / 100) * height;
  };
  const auto [top, bottom] = std::minmax({depth_at(left, 0), depth_at(right, 1)});
  return top < box.bottom + obstacle.clearance && bottom > box.top - obstacle.clearance;
}

class LabelArranger {
 public:
  explicit LabelArranger(const Frame& frame) : frame_(frame) {}

  bool add(const Label& label, std::span<const Obstacle> obstacles) {
    for (const auto& text : label.wordings) {
      for (const auto& offset : offsets_for(label.role, frame_)) {
        ArrangedText tried{&label, text, offset};
        if (!fits(tried, obstacles)) continue;
        arranged_.push_back(std::move(tried));
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] const std::vector<ArrangedText>& arranged() const { return arranged_; }

 private:
  [[nodiscard]] bool is_inside(const TextBox& box, Label::Role role, double width) const {
    if (box.right > width + right_margin) return false;
    if (role < Label::Role::key_point) return box.left >= -frame_.gutter;
    return box.left >= 0 && box.top >= -label_height && box.bottom <= frame_.height;
  }

  [[nodiscard]] bool fits(const ArrangedText& tried, std::span<const Obstacle> obstacles) const {
    for (int step = 0; step < widths_checked; ++step) {
      const double width = std::lerp(frame_.narrowest, frame_.widest, step / (widths_checked - 1.0));
      const auto box = tried.box(width, frame_.height);
      const auto touches = [&](const ArrangedText& other) {
        return boxes_touch(box, other.box(width, frame_.height));
      };
      const auto is_in_way = [&](Obstacle it) {
        // A name as near to another mark as to its own could belong to either.
        if (it.from == it.to && it.from != tried.label->place) it.clearance += label_gap;
        return runs_through(it, box, width, frame_.height);
      };
      if (!is_inside(box, tried.label->role, width) || std::ranges::any_of(arranged_, touches) ||
          std::ranges::any_of(obstacles, is_in_way))
        return false;
    }
    return true;
  }

  Frame frame_;
  std::vector<ArrangedText> arranged_;
};

View text_view(const ArrangedText& arranged) {
  constexpr double middle_to_baseline = 4;
  const auto& [label, text, offset] = arranged;
  const auto* off_centre = offset.anchor == 0 ? "start" : "end";
  return {{"role", label->role},
          {"text", text},
          {"x", fmt::format("{:.1f}", label->place.across)},
          {"y", fmt::format("{:.1f}", 100 - label->place.up)},
          {"dx", offset.right},
          {"dy", offset.down + middle_to_baseline},
          {"anchor", offset.anchor == 0.5 ? "middle" : off_centre}};
}

}  // namespace

View arranged_labels(std::span<const Label> labels, std::span<const Obstacle> obstacles, const Frame& frame) {
  std::vector<Obstacle> key_marks;
  for (const auto& label : labels) {
    if (label.role == Label::Role::key_point)
      key_marks.push_back({label.place, label.place, key_mark_radius});
  }
  LabelArranger arranger(frame);
  for (const auto& label : labels) {
    if (label.role >= Label::Role::key_point && arranger.add(label, obstacles)) continue;
    if (label.role == Label::Role::key_point && arranger.add(label, key_marks)) continue;
    if (label.role != Label::Role::other_point) arranger.add(label, {});
  }
  return array_of(arranger.arranged(), text_view);
}

std::string elided(std::string_view text, std::size_t width) {
  auto whole = printable(text);
  if (display_width(whole) <= width) return whole;
  // No character is wider in columns than in bytes.
  auto tail = std::string_view(whole).substr(whole.size() - width / 2);
  const auto continues_character = [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
  };
  while (!tail.empty() && continues_character(tail.front())) tail.remove_prefix(1);
  return shorten(whole, width - display_width(tail)) + std::string(tail);
}

}  // namespace envtune::page
