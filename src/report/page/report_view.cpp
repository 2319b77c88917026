#include <fmt/format.h>

#include <algorithm>

#include "report/notes.hpp"
#include "report/page/check_views.hpp"
#include "report/page/documents.hpp"
#include "report/page/views.hpp"
#include "report/phrases.hpp"
#include "text/json.hpp"

namespace envtune::page {
namespace {

View tally_view(std::span<const CandidateVerdict> candidates) {
  auto view = View::array();
  if (candidates.size() < 2) return view;
  for (const auto verdict : verdicts_best_first) {
    const auto count = std::ranges::count(candidates, verdict, &CandidateVerdict::verdict);
    if (count > 0) view.push_back({{"count", count}, {"verdict", verdict_view(verdict)}});
  }
  return view;
}

std::vector<std::string> unfinished_remarks(const JudgedRun& judged) {
  if (!judged.shards.empty()) return shard_remarks(judged);
  if (judged.complete) return {};
  return {"This run was interrupted, or is still going."};
}

std::vector<std::string> page_remarks(const JudgedRun& judged) {
  auto remarks = run_remarks(judged);
  const auto& shard = judged.run.options.shard;
  if (shard && judged.shards.empty()) {
    remarks.push_back(
        fmt::format("This is only shard {}/{} of a sweep. 'envtune report' merges the shards' files.",
                    shard->index, shard->count));
  } else if (judged.shards.size() > 1) {
    remarks.emplace_back(
        "The sweep ran in shards, and each setting was compared with the baseline of its own shard.");
  }
  return remarks;
}

// Ends "The baseline is the program".
std::string baseline_words(const Options& options) {
  if (options.mode == Mode::bisect) return "in the good environment";
  if (options.compares_files()) return "with the variables of the old file, " + good_side_of(options);
  return "as it was, with no change";
}

View run_view(const JudgedRun& judged, std::size_t number, Markup markup) {
  const auto& run = judged.run;
  const auto summary = summary_of(judged);
  const auto& started = run.segments.front().started;
  return {{"id", fmt::format("run{}", number)},
          {"mode", run.options.command()},
          {"date", started.substr(0, started.find('T'))},
          {"where", judged.shards.size() > 1 ? count_of(judged.shards.size(), "shard")
                                             : run.segments.front().machine.host},
          {"answer", with_advice_of_check(answer_view(judged, summary), judged)},
          {"recheck", recheck_view(judged)},
          {"tally", tally_view(judged.candidates())},
          {"unfinished", unfinished_remarks(judged)},
          {"remarks", page_remarks(judged)},
          {"command", command_of(run.options.program)},
          {"bench_device", bench_device_of(run.options.program)},
          {"baseline_is", baseline_words(run.options)},
          {"objective", judged.conclusion.objective},
          {"launch_count", count_of(run.launches.size(), "time")},
          {"duration", format_duration(run.elapsed())},
          {"bisection", bisection_view(judged)},
          {"gains", run.options.mode == Mode::bisect ? View() : gains_view(judged, summary.outcomes)},
          {"charts", charts_view(judged)},
          {"heat_map", heat_map_view(judged)},
          {"launches", markup == Markup::html ? launches_view(judged) : View()},
          {"tuning", tuning_view(judged)},
          {"devices", devices_view(run)},
          {"failures", failures_view(run, summary)},
          {"setup", setup_view(judged)}};
}

View report_view(std::span<const JudgedRun> runs, Markup markup) {
  auto views = View::array();
  for (const auto& judged : runs) views.push_back(run_view(judged, views.size() + 1, markup));
  auto variables = variables_view(runs);
  link_settings(views, variables);
  return {{"title", runs.size() == 1 ? summary_of(runs.front()).headline : count_of(runs.size(), "run")},
          {"several", runs.size() > 1},
          {"runs", std::move(views)},
          {"variables", std::move(variables)}};
}

}  // namespace
}  // namespace envtune::page

namespace envtune {

std::string html_report(std::span<const JudgedRun> runs) {
  return page::fill_template("report", page::report_view(runs, page::Markup::html), page::Markup::html);
}

bool is_page(std::string_view content) {
  return content.starts_with("<!doctype html>") && contains(content, " · envtune</title>") &&
         trim(content).ends_with("</html>");
}

std::string markdown_report(std::span<const JudgedRun> runs) {
  const auto filled = page::fill_template("markdown", page::report_view(runs, page::Markup::markdown),
                                          page::Markup::markdown);
  // Each section that was skipped leaves an empty line.
  std::string text;
  for (const char c : trim(filled)) {
    if (c != '\n' || !text.ends_with("\n\n")) text += c;
  }
  return text + '\n';
}

}  // namespace envtune
