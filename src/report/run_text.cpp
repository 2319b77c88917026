#include "report/run_text.hpp"

#include <fmt/format.h>

#include "report/check_words.hpp"
#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "report/summary.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

std::string visible_devices(const Inventory& inventory) {
  std::vector<std::string> labels;
  for (const auto& device : inventory.devices) {
    const auto places = places_of(device);
    if (!places.empty()) labels.push_back(fmt::format("{} as {}", label_of(device), join_words(places)));
  }
  return labels.empty() ? "none is visible" : join(labels, "\n");
}

std::string devices_text(const Run& run, const Style& style) {
  Table table{.rows = {{"baseline", visible_devices(run.baseline_devices())}}, .indent = 2};
  for (const auto& candidate : run.plan.candidates) {
    const auto changes = device_changes(run, candidate);
    if (!changes.empty()) table.rows.push_back({describe(candidate.variation), join(changes, "\n")});
  }
  const auto changed = table.rows.size() - 1;
  if (changed < run.plan.candidates.size())
    table.rows.push_back({changed > 0 ? "the rest" : "after", "no change"});
  return table.render(style);
}

std::string_view left_out_title(const Options& options) {
  return options.trace_chooses() ? "Read by the program, but left out" : "Left out";
}

std::string left_out_line(const LeftOut& group, const Style& style) {
  return style.wrap(printable(fmt::format("{}: {}", reason_of(group), join(group.names, ", "))), "  - ");
}

// PyTorch reads some 200, which would bury the answer. Only those that the user has a hand in are named.
std::string left_out_summary(const Run& run, const Style& style) {
  std::string text;
  std::size_t others = 0;
  for (const auto& group : run.plan.left_out) {
    if (group.exclusion >= Exclusion::protected_by_user || !run.options.trace_chooses()) {
      text += left_out_line(group, style);
    } else {
      others += group.names.size();
    }
  }
  if (others > 0) {
    text += style.wrap(fmt::format("{} with nothing safe to try; see envtune report, --dry-run or --json",
                                   count_of(others, text.empty() ? "variable" : "other")),
                       "  - ");
  }
  return style.section(left_out_title(run.options), text);
}

std::string footer(const JudgedRun& judged, const Style& style, const Notes& shown) {
  const auto& run = judged.run;
  std::string text = "\n";
  for (const auto& remark : run_remarks(judged)) {
    if (!has(describe(shown), remark)) text += style.wrap(remark);
  }
  const auto file = shell_word(run.path.string());
  text += fmt::format("{} in {}. ", count_of(run.launches.size(), "launch", "launches"),
                      format_duration(run.elapsed()));
  return text + (judged.complete ? fmt::format("Saved as\n  {}\n", file)
                                 : fmt::format("Not finished; to carry on:\n  {}\n", how_to_resume(run)));
}

std::string limits_text(const Options& options) {
  const auto& limits = options.limits;
  std::vector<std::string> ends;
  if (limits.min_runs != limits.max_runs) ends.emplace_back("when the question is answered");
  if (options.max_loss && !ends.empty())
    ends.back() = fmt::format("when the gate of {} is decided", format_percent(*options.max_loss));
  if (limits.max_runs) ends.push_back(fmt::format("after {} of each", count_of(*limits.max_runs, "run")));
  if (limits.max_launches)
    ends.push_back(fmt::format("after {}", count_of(*limits.max_launches, "launch", "launches")));
  if (limits.budget) ends.push_back("after " + format_duration(*limits.budget));
  if (limits.default_budget && options.mode != Mode::bisect)
    ends.emplace_back("when the default time budget is spent");
  return join_words(ends, "or");
}

}  // namespace

std::string run_text(const JudgedRun& judged, const Style& style, const Notes& shown) {
  const auto& run = judged.run;
  const Overloaded text_of{
      [&](const Comparison& comparison) {
        if (comparison.candidates.empty()) return std::string();
        return comparison_text(judged, style) + style.section("Devices", devices_text(run, style));
      },
      [&](const Tuning& tuning) { return tuning_text(tuning, style); },
      [&](const Bisection& bisection) { return bisection_text(bisection, judged, style); }};
  auto body = std::visit(text_of, judged.conclusion.findings);
  if (!body.empty()) {
    body = style.wrap(style.paint(Tone::dim, "Measured on " + subject_of(run.options.program))) + body +
           left_out_summary(run, style);
  }
  const auto summary = summary_of(judged);
  return style.wrap(style.paint(Tone::bold, summary.answer)) + alerts_text(judged, summary, style) +
         check_text(judged, style) + body + (is_check(judged) ? "" : guidance_text(judged, summary, style)) +
         footer(judged, style, shown);
}

std::string describe(const Progress& progress) {
  const auto best = progress.best ? describe(*progress.best, progress.objective) : "the defaults";
  switch (progress.stage) {
    using enum Progress::Stage;
    case tracing: return "tracing the first launch";
    case warming_up: return "warming up";
    case comparing:
      return fmt::format("round {}, {} of {} decided", progress.round, progress.decided, progress.candidates);
    case measuring_baseline: return "measuring the baseline";
    case searching: return "best so far: " + best;
    case comparing_sides: return "comparing the good environment with the bad one";
    case narrowing:
      return fmt::format("{} of {} differences left", progress.candidates - progress.decided,
                         progress.candidates);
    case confirming_cause: return "confirming the cause";
    case confirming: break;
  }
  return fmt::format("confirming, round {}: {}", progress.round, best);
}

std::string plan_text(const Options& options, const Plan& plan, const Style& style) {
  const Table facts{
      .rows = {
          {"Program", subject_of(options.program)},
          {"Judged by", options.objective ? printable(options.objective->name)
                        : options.mode == Mode::tune
                            ? "the metric that it reports, else the speed that it prints, else wall time"
                            : "the metrics that it reports, else the speed that it prints and wall time"},
          {"Margin", format_percent(options.margin)},
          {"Warm-up", count_of(options.limits.warmup, "launch", "launches")},
          {"Ends", limits_text(options)}}};
  std::string candidates;
  for (const auto& candidate : plan.candidates)
    candidates += fmt::format("  {}\n", describe(candidate.variation));
  std::string knobs;
  std::vector<std::string> explored;
  for (const auto& knob : plan.knobs) {
    const auto* about = find_note<note::AboutSetting>(knob.cautions);
    if (about != nullptr && about->fact == note::SettingFact::unvouched) {
      explored.push_back(printable(about->setting.name));
    } else {
      knobs += style.wrap(describe(knob.choices), "  - ");
    }
  }
  if (!explored.empty())
    knobs += style.wrap("Explored with 1 and 0, though nobody has vouched for them: " + join(explored, ", "),
                        "  - ");
  std::string left_out;
  for (const auto& group : plan.left_out) left_out += left_out_line(group, style);
  return facts.render(style) + (options.mode == Mode::bisect ? differences_text(options, style) : "") +
         style.section(count_of(plan.candidates.size(), "candidate"), candidates) +
         style.section("Combinations of", knobs) + style.section(left_out_title(options), left_out) +
         "\nDry run: nothing was measured.\n";
}

}  // namespace envtune
