#include "report/recheck_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "environment/credentials.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

const MetricVerdict* metric_named(std::span<const MetricVerdict> metrics, const std::string& name) {
  const auto found = std::ranges::find(metrics, name, &MetricVerdict::name);
  return found != metrics.end() && found->gain ? &*found : nullptr;
}

std::string typical_change(const MetricVerdict& metric) {
  return describe_change(metric, metric.gain->typical);
}

// Of the metric that it helped most.
std::string then_and_now(const Winner& then, const CandidateVerdict& now) {
  if (then.metrics.empty()) return {};
  const auto& before = *std::ranges::max_element(
      then.metrics, {}, [](const MetricVerdict& it) { return it.gain.value_or(Gain{}).typical; });
  const auto* after = metric_named(now.metrics, before.name);
  if (after == nullptr || !before.gain) return {};
  return fmt::format(": {} was {} then, and is {} now", printable(before.name), typical_change(before),
                     after->verdict == Verdict::same ? "the same" : typical_change(*after));
}

std::string about_winner(const Winner& then, const CandidateVerdict& now) {
  const auto setting = describe(now.variation);
  const auto figures = then_and_now(then, now);
  switch (now.verdict) {
    case Verdict::failed: return fmt::format("Stop using {}: with it, the program now fails.", setting);
    case Verdict::changes_result: return fmt::format("Stop using {}: it now changes the result.", setting);
    case Verdict::misses_requirement:
      return fmt::format("Stop using {}: it now misses a requirement.", setting);
    case Verdict::worse: return fmt::format("Stop using {}, which now harms{}.", setting, figures);
    case Verdict::mixed: return fmt::format("{} is now a trade-off: {}.", setting, reason_of(now));
    case Verdict::better: return fmt::format("{} still helps{}.", setting, figures);
    case Verdict::same: return fmt::format("{} no longer helps{}.", setting, figures);
    case Verdict::inconclusive: break;
  }
  return fmt::format("{} was not shown to help any more{}.", setting, figures);
}

std::string about_winners(const JudgedRun& judged) {
  const auto now = judged.candidates();
  if (now.size() == 1) return about_winner(judged.run.earlier->winners.front(), now.front());
  const auto helping = std::ranges::count(now, Verdict::better, &CandidateVerdict::verdict);
  if (helping == std::ssize(now)) return fmt::format("All {} winners still help.", now.size());
  return fmt::format("Of {} winners, {} shown to help still.", now.size(),
                     helping == 0 ? "none is" : fmt::format("{} {}", helping, helping == 1 ? "is" : "are"));
}

std::string about_baseline_now(const BaselineVerdict& baseline) {
  if (baseline.missed)
    return fmt::format("The baseline no longer meets {}.", printable(baseline.missed->requirement));
  const MetricVerdict* moved = nullptr;
  for (const auto& metric : baseline.metrics) {
    if (metric.has_moved() && (moved == nullptr || metric.movement() > moved->movement())) moved = &metric;
  }
  if (moved != nullptr)
    return fmt::format("The baseline's {} is {} than before.", printable(moved->name),
                       typical_change(*moved));
  const bool has_bounds =
      std::ranges::any_of(baseline.metrics, [](const MetricVerdict& it) { return it.gain && it.gain->low; });
  const auto* subject = baseline.changed_result ? "the baseline's speed" : "the baseline";
  return has_bounds ? fmt::format("No change in {} was found.", subject)
                    : fmt::format("Whether {} has changed cannot be told.", subject);
}

std::string value_and_change(const MetricVerdict& metric, std::string_view against) {
  const auto value = format_value(metric.value, metric.unit);
  if (!metric.gain) return "not measured";
  if (metric.verdict == Verdict::same) return fmt::format("{}, the same", value);
  return fmt::format("{}, {}{}{}", value, typical_change(metric), against,
                     metric.verdict == Verdict::inconclusive ? " (not certain)" : "");
}

void add_winner_rows(const Winner& then, const CandidateVerdict& now, std::vector<RecheckWords::Row>& rows) {
  for (const auto& before : then.metrics) {
    const auto* after = metric_named(now.metrics, before.name);
    const bool matters =
        &before == &then.metrics.front() || before.has_moved() || (after != nullptr && after->has_moved());
    if (!matters) continue;
    rows.push_back({describe(now.variation), printable(before.name), value_and_change(before, ""),
                    is_ruled_out(now.verdict) ? verdict_label(now)
                    : after != nullptr        ? value_and_change(*after, "")
                                              : "not measured"});
  }
}

std::vector<std::string> recheck_remarks(const Run& run) {
  const auto& earlier = *run.earlier;
  std::vector<std::string> remarks{
      fmt::format("Then is the run of {}, {}.", printable(earlier.segment.started),
                  printable(earlier.path.filename().string())),
      "The two baselines were not measured side by side, so anything else that the machine did, then or now, "
      "is part of their difference."};
  if (!earlier.winners.empty())
    remarks.back() += " A winner's change is against the baseline of its own run.";
  if (!earlier.restored.empty())
    remarks.push_back(
        fmt::format("Your environment has other values, so the baseline was given those of then: {}.",
                    describe(earlier.restored)));
  return remarks;
}

std::string how_to_accept(const ChangedResult& changed) {
  const auto& tolerance = changed.difference.tolerance;
  constexpr double largest_rounding = 0.5;
  return tolerance && *tolerance < largest_rounding
             ? fmt::format("To accept the other result, add --tolerance {:.1g}.", *tolerance)
             : "If the other result is as it should be, make a new run to recheck, or add --no-check.";
}

std::vector<std::string> change_sentences(const Run& run) {
  auto sentences =
      texts_of(changes_since_earlier(run), [](const Change& change) { return describe(change); });
  if (sentences.empty())
    sentences.emplace_back(
        "Nothing that envtune records: driver, devices, libraries, the program's files, variables.");
  if (run.earlier->libraries.empty() || !run.trace || run.trace->libraries.empty())
    sentences.emplace_back("Libraries were not compared, as one of the runs has no record of them.");
  if (run.earlier->files.empty() && !run.options.program.files.empty())
    sentences.emplace_back(
        "The program's files were not compared, as the earlier run has no record of them.");
  return sentences;
}

std::string about_variable(const Change& change) {
  constexpr std::size_t longest_value = 100;
  const auto state = [](const std::optional<std::string>& value) {
    return !value ? "unset" : value == unrecorded_value ? "set" : shorten(shell_word(*value), longest_value);
  };
  if (change.then == change.now) return fmt::format("{} has another value.", printable(change.name));
  return fmt::format("{} was {}, and is {}.", printable(change.name), state(change.then), state(change.now));
}

}  // namespace

std::string describe(const Change& change) {
  const auto name = printable(change.name);
  const auto shown = [](const std::optional<std::string>& text) {
    return !text ? "none" : text->empty() ? "without a version" : printable(*text);
  };
  switch (change.kind) {
    using enum Change::Kind;
    case variable: return about_variable(change);
    case file: return fmt::format("The file {} {}.", name, change.now ? "has changed" : "is no longer used");
    case library:
      if (change.then == change.now) return fmt::format("{} is another build.", name);
      [[fallthrough]];
    case envtune: return fmt::format("{} was {}, and is {}.", name, shown(change.then), shown(change.now));
    case driver:
    case device:
    case machine:
    case folder: break;
  }
  const bool is_plural = name.ends_with('s');
  return fmt::format("The {} {} {}, and {} {}.", name, is_plural ? "were" : "was", shown(change.then),
                     is_plural ? "are" : "is", shown(change.now));
}

std::string describe(const ChangedResult& changed) {
  const auto& [what, difference] = changed;
  const auto name = what.name.empty() ? "what --check captures" : printable(what.name);
  if (what.is_file()) return fmt::format("result has changed: it writes other content to {}", name);
  return without_credentials(fmt::format("result has changed: {} was '{}', and is '{}'", name,
                                         printable(difference.expected), printable(difference.actual)));
}

std::optional<RecheckWords> recheck_words(const JudgedRun& judged) {
  const auto* baseline = judged.baseline();
  if (baseline == nullptr) return std::nullopt;
  const auto& winners = judged.run.earlier->winners;
  RecheckWords words;
  words.answer = (winners.empty() ? "" : about_winners(judged) + ' ') + about_baseline_now(*baseline);
  // A gate's answer comes before this one, and tells of it.
  if (baseline->changed_result && !judged.run.options.max_loss)
    words.answer.insert(0, fmt::format("The baseline's {}. ", describe(*baseline->changed_result)));
  for (const auto& metric : baseline->metrics)
    words.rows.push_back({"baseline", printable(metric.name), format_value(metric.baseline, metric.unit),
                          value_and_change(metric, " than before")});
  for (std::size_t i = 0; i < winners.size(); ++i)
    add_winner_rows(winners[i], judged.candidates()[i], words.rows);
  words.remarks = recheck_remarks(judged.run);
  if (baseline->changed_result) words.remarks.push_back(how_to_accept(*baseline->changed_result));
  words.changes = change_sentences(judged.run);
  return words;
}

std::string recheck_text(const JudgedRun& judged, const Style& style) {
  const auto words = recheck_words(judged);
  if (!words) return {};
  Table table{.header = {"Setting", "Metric", "Then", "Now"}, .indent = 2};
  for (const auto& [subject, metric, then, now] : words->rows)
    table.rows.push_back({subject, metric, then, now});
  auto figures = table.rows.empty() ? "" : table.render(style);
  for (const auto& remark : words->remarks) figures += style.wrap(remark, "  - ");
  std::string changes;
  for (const auto& change : words->changes) changes += style.wrap(change, "  - ");
  return style.section("Then and now", figures) + style.section("Changed since then", changes);
}

}  // namespace envtune
