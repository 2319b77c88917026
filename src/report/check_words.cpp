#include "report/check_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/gate_words.hpp"
#include "report/next_commands.hpp"
#include "report/phrases.hpp"
#include "report/recheck_words.hpp"

namespace envtune {
namespace {

using GuidanceKind = Guidance::Kind;

constexpr std::string_view look_into_changes = "Look into what has changed";

CheckWords advised(GuidanceKind kind, std::string_view action = {}) {
  return {kind, std::string(action.empty() ? title_of(kind) : action)};
}

bool is_harmful(Verdict verdict) { return is_ruled_out(verdict) || verdict == Verdict::worse; }

CheckWords by_gate(const GateWords& gate, bool is_recheck) {
  auto words = advised(GuidanceKind::undecided);
  if (gate.outcome == GateOutcome::passed)
    words = advised(GuidanceKind::use, is_recheck ? "Carry on" : "Go ahead");
  if (gate.outcome == GateOutcome::failed)
    words = advised(GuidanceKind::repair, is_recheck ? look_into_changes : "Do not go ahead");
  words.details = gate.findings;
  if (!gate.command.empty()) {
    words.steps.push_back({gate.advice, {gate.command}, true});
  } else if (gate.outcome == GateOutcome::undecided && !gate.advice.empty()) {
    words.steps.push_back({gate.advice});
  } else if (!gate.advice.empty()) {
    words.details.push_back(gate.advice);
  }
  return words;
}

CheckWords by_recheck(const JudgedRun& judged) {
  const auto& baseline = *judged.baseline();
  const auto any_winner = [&](auto is) {
    return std::ranges::any_of(judged.candidates(), is, &CandidateVerdict::verdict);
  };
  if (any_winner(is_harmful) || baseline.missed || baseline.changed_result ||
      std::ranges::count(baseline.metrics, Verdict::worse, &MetricVerdict::verdict) > 0)
    return advised(GuidanceKind::repair, look_into_changes);
  if (any_winner([](Verdict it) { return it == Verdict::inconclusive; }))
    return advised(GuidanceKind::undecided);
  if (any_winner([](Verdict it) { return it != Verdict::better; }))
    return advised(GuidanceKind::unconfirmed, "Look for settings again");
  return advised(GuidanceKind::keep);
}

CheckWords by_compare(const JudgedRun& judged) {
  const auto verdict = judged.candidates().empty() ? Verdict::same : judged.candidates().front().verdict;
  if (is_harmful(verdict)) return advised(GuidanceKind::repair, "Keep the old file");
  if (verdict == Verdict::better) return advised(GuidanceKind::use, "Use the new file");
  if (verdict == Verdict::same) return advised(GuidanceKind::keep, "Either file will do");
  return advised(verdict == Verdict::mixed ? GuidanceKind::choose : GuidanceKind::undecided);
}

CheckWords without_gate(const JudgedRun& judged) {
  if (!judged.complete) return advised(GuidanceKind::undecided);
  auto words = judged.run.earlier ? by_recheck(judged) : by_compare(judged);
  if (words.kind != GuidanceKind::undecided) return words;
  constexpr std::size_t least_launches = 100;
  const auto launches = std::max(least_launches, 4 * judged.run.launches.size());
  if (reads_output_of_command(judged.run.options)) {
    words.steps.push_back({fmt::format(
        "To be surer, repeat the command with --max-launches {} in place of its limits.", launches)});
  } else {
    words.steps.push_back({"To be surer, run:", {command_to_measure_longer(judged.run, launches)}, true});
  }
  return words;
}

bool has_several_suspects(const JudgedRun& judged) {
  const auto& run = judged.run;
  return run.options.compares_files() && !run.earlier && run.options.given.size() > 1;
}

Guidance::Step finding_the_cause(const Options& options) {
  if (reads_output_of_command(options))
    return {
        "To find the variable to blame, give envtune bisect the old side as --good, and the new as --bad."};
  return {"To find the variable to blame, run:", {command_to_bisect(options)}, true};
}

}  // namespace

bool is_check(const JudgedRun& judged) {
  return judged.run.options.max_loss || judged.baseline() != nullptr || judged.run.options.compares_files();
}

Summary with_answer_of_check(Summary summary, const JudgedRun& judged) {
  if (!is_check(judged)) return summary;
  const auto recheck = recheck_words(judged);
  if (const auto gate = gate_words(judged)) {
    summary.headline = gate->answer;
    summary.answer = gate->answer + (recheck ? ' ' + recheck->answer : "");
  } else if (recheck || judged.candidates().empty()) {
    summary.headline = summary.answer = recheck ? recheck->answer : std::string(no_difference_answer);
  } else {
    for (auto* text : {&summary.headline, &summary.answer}) text->insert(0, "The new file against the old: ");
  }
  return summary;
}

CheckWords advice_of_check(const JudgedRun& judged) {
  const auto gate = gate_words(judged);
  auto words = gate ? by_gate(*gate, judged.run.earlier.has_value()) : without_gate(judged);
  if (words.kind == GuidanceKind::repair && has_several_suspects(judged))
    words.steps.push_back(finding_the_cause(judged.run.options));
  return words;
}

std::string check_text(const JudgedRun& judged, const Style& style) {
  if (!is_check(judged)) return {};
  const auto words = advice_of_check(judged);
  std::string text;
  for (const auto& detail : words.details) text += style.wrap(detail, "  - ");
  for (const auto& step : words.steps) {
    text += style.wrap(step.sentence);
    for (const auto& line : step.lines) text += fmt::format("  {}\n", line);
  }
  return text + recheck_text(judged, style) +
         (judged.run.earlier && !judged.candidates().empty() ? "\n" : "");
}

}  // namespace envtune
