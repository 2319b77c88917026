#include "readout/grammar/meaning.hpp"

#include <cmath>

#include "text/hash.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

constexpr std::size_t longest_name = 48;

std::string joined(std::string_view first, std::string_view second) {
  return std::string(first) + (first.empty() || second.empty() ? "" : " ") + std::string(second);
}

// From the label, else from what the label is an item of.
std::optional<Unit> stated_unit(const Field& field) {
  if (auto unit = unit_in_label(field.label->text)) return unit;
  const bool is_statistic = field.label->is_vague && !field.label->empty();
  if (auto unit = is_statistic || field.in_table ? unit_in_label(field.row->text) : std::nullopt) return unit;
  const bool is_other = field.label->roles.has(Role::result, Role::setting, Role::failure_count, Role::step);
  return field.heading != nullptr && !is_other ? unit_in_label(field.heading->text) : std::nullopt;
}

Unit unit_of(const Field& field) {
  if (field.number->is_time()) return *parse_unit("s");
  const auto own = parse_unit(field.unit);
  if (own && own->kind != UnitKind::plain && own->kind != UnitKind::size) return *own;
  auto stated = stated_unit(field);
  if (!own || !stated) return own.value_or(stated.value_or(Unit{}));
  if (stated->kind != UnitKind::rate || own->text == "x") return *own;
  // As in "Req/Sec 2.52k" and "Transfer/sec: 1.97MB".
  if (own->kind == UnitKind::size)
    return unit_in_label(field.label->text) ? *parse_unit(own->text + "/s") : *own;
  stated->text = joined(own->text, stated->text);
  stated->scale *= own->scale;
  return *stated;
}

// Less the unit, which may change between launches.
std::string without_unit(std::string_view label) {
  std::string rest;
  for (const auto word : split(label, ' ')) {
    const bool in_brackets = is_bracketed(word);
    const auto unit = parse_unit(in_brackets ? word.substr(1, word.size() - 2) : word);
    if (!unit || (!in_brackets && !contains(word, "/"))) rest = joined(rest, word);
  }
  return rest;
}

// The last word that says what a number without a unit is.
Roles head_roles(const Field& field) {
  const auto* label = field.label;
  if (label->is_vague && !label->empty())
    label = field.row->empty() && field.heading != nullptr ? field.heading : field.row;
  const auto parts = parts_of(label->text);
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    // "time per step" is a time.
    if (part + 1 != parts.rend() && part[1] == "per" && !contains(label->text, "/")) continue;
    const auto roles = roles_of(*part);
    if (*part != "per" && !roles.has(Role::filler, Role::typical, Role::spread)) return roles;
  }
  return {};
}

bool is_figure(const Field& field, const Meaning& meaning) {
  const auto& unit = meaning.unit;
  auto own = field.label->roles;
  own.add(roles_of(field.label->text));
  const bool has_time_word = meaning.roles.has(Role::duration, Role::measured);
  const bool is_rate_cell = field.in_table && !field.unit.empty() && unit.kind == UnitKind::rate;
  if (own.has(Role::wait) && !is_rate_cell) return false;
  if (field.label->is_vague && field.row->roles.has(Role::wait) && unit.kind != UnitKind::rate) return false;
  if (meaning.is_clock) return own.has(Role::duration, Role::measured) && !own.has(Role::calendar);
  // "12.5 m" may be metres.
  if (unit.kind == UnitKind::duration && unit.text.size() == 1 && unit.text != "s") return has_time_word;
  if (unit.kind != UnitKind::plain) return unit.is_speed();
  return field.total == nullptr && head_roles(field).has(Role::duration, Role::rate);
}

// "failed to open file 3" is a sentence, and no count.
bool counts_failures(const Field& field) {
  const auto& label = *field.label;
  if (label.empty() || label.roles.has(Role::spread, Role::not_result) || contains(label.text, " to "))
    return false;
  if (label.last.has(Role::failure_count))
    return !roles_of(label.text.substr(label.text.rfind(' ') + 1)).has(Role::filler);
  const auto& before = field.number[-1];
  const bool is_value = field.in_table || before.assigns() || before.is_quote() || field.number->gap > 1;
  return (is_value &&
          (label.roles.has(Role::failure_count) || roles_of(label.text).has(Role::failure_count))) ||
         (field.row->last.has(Role::failure_count) && !field.row->roles.has(Role::rank) &&
          !contains(label.text, " "));
}

bool counts_work(const Field& field, const Meaning& meaning) {
  const auto roles = field.label->roles;
  return meaning.unit.kind == UnitKind::plain && field.total == nullptr && field.number->resolution == 1 &&
         roles.has(Role::work_count) && !roles.has(Role::failure_count, Role::setting, Role::rank);
}

Meaning::Kind kind_of(const Field& field, const Meaning& meaning) {
  using enum Meaning::Kind;
  const auto& label = *field.label;
  if (!field.number->is_number()) return label.roles.has(Role::not_result, Role::wait) ? nothing : result;
  if (is_figure(field, meaning)) return figure;
  if (meaning.is_clock) return nothing;
  const bool is_bare = meaning.unit.kind == UnitKind::plain && meaning.unit.item.empty();
  const bool is_share = meaning.unit.kind == UnitKind::share;
  const bool echoes_variable = contains(label.text, "_") && std::ranges::none_of(label.text, is_lower) &&
                               field.number->resolution == 1;
  if ((is_bare || is_share) && !label.roles.has(Role::wait) && !echoes_variable) {
    const bool is_step = head_roles(field).has(Role::step);
    if (counts_failures(field)) return failure_count;
    const bool is_result = label.roles.has(Role::result) && !label.roles.has(Role::not_result);
    if (is_result && !is_step && (is_share || meaning.unit.scale == 1)) return result;
    const bool is_progress = (is_share || field.total != nullptr) && label.empty();
    if (is_step || is_progress || (is_share && field.number[2].is('|'))) return counter;
  }
  if (counts_work(field, meaning)) return work_count;
  return label.empty() ? nothing : other_number;
}

std::string name_of_figure(const Field& field, const Meaning& meaning) {
  const auto plain = [](std::string_view label) {
    const auto rest = without_unit(label);
    std::string words;
    for (const auto word : split(rest, ' ')) {
      const bool is_aside =
          is_bracketed(word) && !roles_of(word).has(Role::typical, Role::spread, Role::total);
      if (!is_aside && word != "in") words = joined(words, word);
    }
    return words;
  };
  auto name = plain(meaning.label);
  // In "wrote 192 tokens at 51 tok/s", the words before the rate belong to another number.
  if (meaning.unit.kind == UnitKind::rate && (' ' + name).ends_with(" at")) return "speed";
  const std::string_view row = field.in_table && !field.row->empty() ? field.row->text : meaning.row;
  if (field.label->is_vague || name.empty() || (field.in_table && !field.row->empty()))
    name = joined(plain(trim(row.substr(row.rfind(':') + 1))), name);
  const bool says_enough =
      roles_of(name).has(Role::duration, Role::rate) || contains(name, "rate") || unit_in_label(name);
  if (meaning.kind == Meaning::Kind::figure && (name.empty() || !says_enough)) {
    const bool is_time = meaning.unit.kind == UnitKind::duration && meaning.unit.item.empty();
    if (!is_time || name.empty()) name = joined(name, is_time ? "time" : meaning.unit.text);
  }
  return shorten(printable(name), longest_name);
}

// A whole number of at most two digits and then zeros, as people choose them.
bool is_round(const Readings& readings) {
  double value = readings.last;
  while (value >= 100 && std::fmod(value, 10) == 0) value /= 10;
  return readings.min == readings.max && readings.resolution >= 1 && value < 100;
}

// As "Running 30s test", "fps: 24" and the "Time = 0.5" of a simulation, which say nothing of speed.
bool may_be_given(const Meaning& meaning, const ReadingSeries& series) {
  const auto& unit = meaning.unit;
  const auto roles = meaning.roles;
  if (roles.has(Role::measured, Role::rate, Role::typical)) return false;
  const bool is_timed = roles.has(Role::duration) && unit.kind == UnitKind::duration;
  if (series.only_rises() && unit.kind != UnitKind::rate && unit.item.empty() && !is_timed) return true;
  if (!is_round(series.readings())) return false;
  if (unit.kind == UnitKind::rate) return unit.item == "frame" && series.count() == 1;
  return unit.item.empty() && (!is_timed || unit.scale >= 1);
}

// Orders the figures of one class. The classes stand 100 apart.
int preference_for(const Meaning& meaning) {
  const auto& unit = meaning.unit;
  const auto roles = meaning.roles;
  const bool is_rate = meaning.better == Better::higher;
  int points = 0;
  if (is_rate && roles.has(Role::rate)) points += 20;
  if (roles.has(Role::total)) points += 10;
  if (!is_rate && roles.has(Role::typical)) points += 8;
  if (unit.kind == UnitKind::plain && unit.text != "x") points -= is_rate ? 30 : 5;
  if (unit.item == "byte") points -= 15;
  if (roles.has(Role::secondary)) points -= 18;
  if (!is_rate && unit.item.empty() && roles.has(Role::per_item)) points += 2;
  return points;
}

}  // namespace

Meaning meaning_of(const Field& field) {
  Meaning meaning;
  meaning.label = printable(field.label->text);
  meaning.row = printable(joined(field.heading != nullptr ? field.heading->text : "", field.row->text));
  meaning.unit = unit_of(field);
  meaning.roles = roles_of(field.label->text);
  meaning.roles.add(field.label->roles);
  meaning.roles.add(roles_of(field.row->text));
  meaning.roles.add(field.row->roles);
  // A row may be named "reduce max".
  if (field.in_table && !field.row->is_vague && !field.label->roles.has(Role::spread))
    meaning.roles.remove(Role::spread);
  if (field.heading != nullptr) meaning.roles.add(field.heading->roles);
  meaning.is_clock = field.number->kind == TokenKind::clock;
  meaning.in_table = field.in_table;
  meaning.is_part = field.is_part;
  meaning.kind = kind_of(field, meaning);
  if (meaning.kind == Meaning::Kind::nothing) return meaning;
  const bool is_rate =
      meaning.unit.is_speed() ? meaning.unit.kind == UnitKind::rate : head_roles(field).has(Role::rate);
  meaning.better = is_rate ? Better::higher : Better::lower;
  // Hashed, since it is stored, and a label may hold a secret.
  meaning.id =
      fmt::format("{:x}", murmur_hash(lower(without_unit(meaning.row) + '|' + without_unit(meaning.label)) +
                                      '|' + dimension_of(meaning.unit)));
  meaning.name = name_of_figure(field, meaning);
  return meaning;
}

int standing_of(const Meaning& meaning, const ReadingSeries& series) {
  const auto& unit = meaning.unit;
  const auto roles = meaning.roles;
  const bool is_rate = meaning.better == Better::higher;
  const bool is_timed = roles.has(Role::duration, Role::measured);
  const bool repeats = series.count() > 2 && !series.only_rises();

  // A rate leaves out start-up and a test's fixed length, and so does the time for one item.
  int standing = is_timed ? 100 : 60;
  if (is_rate || !unit.item.empty()) {
    standing = is_rate ? 301 : 300;
  } else if (roles.has(Role::per_item, Role::typical) || (repeats && is_timed)) {
    standing += 100;
  }
  standing += preference_for(meaning);
  if (meaning.is_part && !is_rate) standing /= 3;
  if ((roles.has(Role::incidental) && !meaning.in_table) || roles_of(unit.text).has(Role::incidental))
    standing = standing / 8;
  const bool is_aside = roles.has(Role::spread, Role::overhead) || (roles.has(Role::cpu_time) && !is_rate);
  if (is_aside || may_be_given(meaning, series) || series.readings().last <= 0) standing -= 1000;
  return standing;
}

}  // namespace envtune
