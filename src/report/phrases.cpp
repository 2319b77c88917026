#include "report/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "environment/credentials.hpp"
#include "environment/placeholders.hpp"
#include "environment/user_shell.hpp"
#include "run/origin.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

bool measures_speed(const MetricVerdict& metric) {
  if (metric.better == Better::higher) return contains(metric.unit, "/") || metric.name.ends_with("/s");
  return has(std::array{"s", "ms", "us", "µs", "ns"}, metric.unit) ||
         contains_ignoring_case(metric.name, "time");
}

bool has_risen(const MetricVerdict& metric, double gain) {
  return (gain >= 1) == (metric.better == Better::higher);
}

double factor_of(double gain) { return gain >= 1 ? gain : 1 / gain; }

// A fall of a size reads best in percent, "21% lower", until little is left.
bool is_shown_as_factor(const MetricVerdict& metric, double gain) {
  return factor_of(gain) >= (measures_speed(metric) ? 1.2 : has_risen(metric, gain) ? 2 : 10);
}

std::string as_factor(double gain) { return format_number(factor_of(gain)) + "×"; }

std::string as_percent(const MetricVerdict& metric, double gain) {
  const bool fell = !measures_speed(metric) && !has_risen(metric, gain);
  return fmt::format("{:.1f}%", (fell ? 1 - 1 / factor_of(gain) : factor_of(gain) - 1) * 100);
}

std::string names_of_files(const std::vector<std::filesystem::path>& files, std::string_view part) {
  const auto names = texts_of(files, [](const std::filesystem::path& file) {
    return is_output_of_command(file) ? "what <(...) printed" : file.filename().string();
  });
  return printable(join_words(names) + (part.empty() ? "" : fmt::format(" ({})", part)));
}

}  // namespace

std::string bench_device_of(const Program& program) {
  const auto& suite = program.suite;
  if (!suite) return {};
  return fmt::format("{} ({})", printable(suite->device.name),
                     suite->api == SuiteApi::cuda ? "CUDA" : "OpenCL");
}

std::string command_of(const Program& program) { return shell_line(without_credentials(program.words)); }

std::string server_of(const Program& program) {
  return program.server ? printable(without_credentials(program.server->command)) : "";
}

FilledCommand command_with(const Program& program, const Settings& settings) {
  const auto values = program.parameters_with(settings);
  FilledCommand command{without_credentials(fill_words(program.words, values))};
  if (program.server)
    command.server = without_credentials(fill_line_of(program, program.server->command, values));
  return command;
}

std::vector<std::string> lines_to_run(const Program& program, const Settings& settings) {
  std::vector<std::string> lines;
  if (parameters_among(settings).empty()) return lines;
  const auto [words, server] = command_with(program, settings);
  const auto usual = command_with(program, {});
  if (server != usual.server) lines.push_back(printable(*server));
  if (words != usual.words) lines.push_back(command_to_paste(words));
  return lines;
}

std::string subject_of(const Program& program) {
  if (program.server) return fmt::format("{}, with the client {}", server_of(program), command_of(program));
  return command_of(program) + (program.suite ? " on " + bench_device_of(program) : "");
}

std::string good_side_of(const Options& options) {
  const auto& [good, bad, parts] = options.sides;
  if (good.empty()) return bad_side_of(options) + " without its GPU variables";
  return names_of_files(good, parts.size() == 2 ? parts.front() : "");
}

std::string bad_side_of(const Options& options) {
  const auto& [good, bad, parts] = options.sides;
  return bad.empty() ? "your own" : names_of_files(bad, parts.size() == 2 ? parts.back() : "");
}

bool is_output_of_command(const std::filesystem::path& file) { return file.parent_path().filename() == "fd"; }

bool reads_output_of_command(const Options& options) {
  const auto& [good, bad, parts] = options.sides;
  return options.command() != "recheck" &&
         (std::ranges::any_of(good, is_output_of_command) || std::ranges::any_of(bad, is_output_of_command));
}

std::string how_to_resume(const Run& run) {
  if (reads_output_of_command(run.options))
    return fmt::format("repeat the command, with --resume after the word {}", run.options.command());
  return "envtune resume " + shell_word(run.path.string());
}

std::string in_brief(const Variation& variation) {
  constexpr std::size_t longest = 70;
  const auto& settings = variation.settings;
  if (auto whole = describe(settings); display_width(whole) <= longest) return whole;
  const auto first = shorten(describe(settings.front()), longest);
  return settings.size() == 1
             ? first
             : fmt::format("{} and {}", first, count_of(settings.size() - 1, "other setting"));
}

std::string as_sentence(std::string_view clause) {
  if (clause.empty()) return {};
  return fmt::format("{}{}{}", upper(clause.substr(0, 1)), clause.substr(1),
                     contains(clause, "\n") || clause.ends_with('.') ? "" : ".");
}

std::string verdict_label(const CandidateVerdict& candidate) {
  if (!candidate.failure) return std::string(name_of(candidate.verdict));
  auto kind = std::string(name_of(*candidate.failure));
  std::ranges::replace(kind, '-', ' ');
  return "failed: " + kind;
}

Tone tone_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::better: return Tone::good;
    case Verdict::failed:
    case Verdict::worse: return Tone::bad;
    case Verdict::changes_result:
    case Verdict::misses_requirement:
    case Verdict::mixed: return Tone::warning;
    case Verdict::inconclusive:
    case Verdict::same: return Tone::dim;
  }
  return Tone::dim;
}

std::string format_value(const std::optional<double>& value, const std::string& unit) {
  if (!value) return {};
  if (unit == "B" && *value >= 1 && *value < 1e18)
    return format_bytes(static_cast<std::uint64_t>(std::llround(*value)));
  if (unit == "s" && *value < 1) return format_number(*value * 1e3) + " ms";
  return unit.empty() ? format_number(*value) : fmt::format("{} {}", format_number(*value), printable(unit));
}

std::string describe_change(const MetricVerdict& metric, double gain) {
  const auto* speed_word = gain >= 1 ? "faster" : "slower";
  const auto* size_word = has_risen(metric, gain) ? "higher" : "lower";
  return fmt::format("{} {}", is_shown_as_factor(metric, gain) ? as_factor(gain) : as_percent(metric, gain),
                     measures_speed(metric) ? speed_word : size_word);
}

std::string describe_range(const MetricVerdict& metric) {
  if (!metric.gain || !metric.gain->low || !metric.gain->high) return {};
  const double low = *metric.gain->low;
  const double high = *metric.gain->high;
  if (low < 1 && high >= 1)
    return fmt::format("{} to {}", describe_change(metric, low), describe_change(metric, high));
  const double nearer = high < 1 ? high : low;
  const double farther = high < 1 ? low : high;
  // The nearer end takes its form, and its last word, from the farther one.
  const auto size = is_shown_as_factor(metric, farther) ? as_factor(nearer) : as_percent(metric, nearer);
  return fmt::format("{} to {}", size, describe_change(metric, farther));
}

std::string describe_slow_launches(const CandidateVerdict& candidate) {
  std::vector<std::string> counts;
  for (const auto& metric : candidate.metrics) {
    if (!metric.verdict || metric.slow_launches + metric.slow_at_baseline == 0) continue;
    counts.push_back(fmt::format("{} {} (baseline {})", printable(metric.name), metric.slow_launches,
                                 metric.slow_at_baseline));
  }
  if (counts.empty()) return {};
  return fmt::format("Rare slow launches out of {}, which the change leaves aside: {}.", candidate.rounds,
                     join(counts, ", "));
}

std::vector<std::string> places_of(const Device& device) {
  return texts_of(device.visible_as, [](const Placement& place) {
    return fmt::format("{} {}", title_of(place.route.api), place.index);
  });
}

std::vector<std::string> device_changes(const Run& run, const Candidate& candidate) {
  return texts_of(compare_visibility(run.baseline_devices(candidate), run.devices_of(candidate)),
                  [](const DeviceChange& change) { return describe(change); });
}

}  // namespace envtune
