#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/pattern.hpp"

namespace envtune {

/// What a word says about the number that it labels. docs/reference/output.md describes each.
// clang-format off
enum class Role {
  duration, rate, measured, per_item, total, typical, spread, secondary, incidental, overhead, cpu_time,
  wait, setting, result, digest, not_result, failure_count, work_count, step, rank, filler, level, warning, closing,
  calendar, alarm, identifier
};
constexpr auto names_of(Role /*tag*/) {
  return std::array{
    "duration", "rate", "measured", "per_item", "total", "typical", "spread", "secondary", "incidental",
    "overhead", "cpu_time", "wait", "setting", "result", "digest", "not_result", "failure_count", "work_count", "step",
    "rank", "filler", "level", "warning", "closing", "calendar", "alarm", "identifier"};
}
// clang-format on

class Roles {
 public:
  void add(Role role) { bits_ |= bit(role); }
  void add(Roles roles) { bits_ |= roles.bits_; }
  void remove(Role role) { bits_ &= ~bit(role); }
  [[nodiscard]] bool empty() const { return bits_ == 0; }

  /// Any of them.
  template <class... Wanted>
  [[nodiscard]] bool has(Wanted... wanted) const {
    return (bits_ & (bit(wanted) | ...)) != 0;
  }

 private:
  static constexpr std::uint32_t bit(Role role) { return 1U << static_cast<unsigned>(role); }
  std::uint32_t bits_ = 0;
};

struct WordHash : std::hash<std::string_view> {
  using is_transparent = void;
};

template <class Value>
using WordMap = std::unordered_map<std::string, Value, WordHash, std::equal_to<>>;

/// The units and words of knowledge/output/.
struct Vocabulary {
  WordMap<double> times;  ///< In seconds.
  WordMap<double> prefixes;
  WordMap<double> sizes;        ///< In bytes.
  WordMap<std::string> items;   ///< "tok" is "token".
  WordMap<std::string> rates;   ///< "fps" is "frames/s".
  WordMap<std::string> others;  ///< "watts" is "W".
  std::vector<std::string> not_units;
  WordMap<Roles> roles;
};

/// knowledge/output/signs.json.
struct SignPatterns {
  Pattern failure;
  Pattern failure_unless_harmless;
  Pattern harmless;
  Pattern denial;
  Pattern fallback;
};

// Each is loaded at its first use. Both throw SystemError when the installed files are damaged.
const Vocabulary& vocabulary();
const SignPatterns& sign_patterns();

/// The value of `word` as it is written, else in lower case, else null.
template <class Value>
const Value* look_up(const WordMap<Value>& words, std::string_view word);

/// "AvgSamplesPerSec", "avg_samples_per_sec" and "avg samples/sec" all give four, of which the third is
/// "per".
std::vector<std::string_view> parts_of(std::string_view label);

/// Those of the whole word if it is listed, else those of its parts and of their pairs.
Roles roles_of(std::string_view word);

constexpr bool is_bracketed(std::string_view word) { return word.starts_with('(') && word.ends_with(')'); }

// The locale's own functions are too slow for every byte of a log.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

}  // namespace envtune
