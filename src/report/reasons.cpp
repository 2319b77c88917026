#include "report/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "environment/credentials.hpp"
#include "environment/platform.hpp"
#include "environment/user_shell.hpp"
#include "report/hidden_devices.hpp"
#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"
#include "run/metrics.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

std::string stalls_of(const MetricVerdict& metric) {
  const double typical = metric.gain.value_or(Gain{}).typical;
  return fmt::format("typically {}, but {} on average, because {} stalls now and then",
                     describe_change(metric, typical), describe_change(metric, metric.mean_gain.value_or(1)),
                     typical > 1 ? "it" : "the baseline");
}

std::string effects_of(std::vector<MetricVerdict> metrics) {
  std::erase_if(metrics, [](const auto& metric) { return !metric.has_moved(); });
  std::ranges::stable_sort(metrics, std::greater{}, &MetricVerdict::movement);
  std::vector<std::string> effects;
  effects.reserve(metrics.size());
  for (const auto& metric : metrics) {
    const auto typical = describe_change(metric, metric.gain->typical);
    effects.push_back(printable(metric.name) + ' ' + (metric.mean_gain ? stalls_of(metric) : typical));
  }
  return join(effects, ", ");
}

std::string open_question(const CandidateVerdict& candidate, bool too_few_digits) {
  constexpr std::size_t rounds_for_an_interval = 5;
  const auto largest = largest_possible_effect(candidate);
  if (!largest && too_few_digits)
    return "the program prints too few digits to tell. More runs would not settle it";
  if (!largest && candidate.rounds > rounds_for_an_interval)
    return "the runs so far differ too much to tell. More would narrow it down";
  if (!largest) {
    const auto missing = rounds_for_an_interval - std::min(candidate.rounds, rounds_for_an_interval - 1);
    return fmt::format("too few runs to tell. It takes about {} at least", count_of(missing, "more run"));
  }
  std::size_t more_runs = 0;
  for (const auto& metric : candidate.metrics) {
    if (metric.verdict == Verdict::inconclusive)
      more_runs = std::max(more_runs, metric.more_runs.value_or(0));
  }
  const auto bound = "no effect found; any is under " + percent_bound(*largest);
  if (too_few_digits) return bound + ". More runs would not settle it: the program prints too few digits";
  if (more_runs > 0)
    return fmt::format("{}. About {} would settle it", bound, count_of(more_runs, "more run"));
  return bound + ". It lies so close to the margin that more runs may never settle it; try another --margin";
}

// A cause of no effect is not worth naming beside a change that merely lacks the runs to be sure.
bool looks_effectless(const CandidateVerdict& candidate, double margin) {
  if (candidate.verdict != Verdict::inconclusive) return candidate.verdict == Verdict::same;
  const auto is_unmoved = [&](const MetricVerdict& metric) {
    return !metric.verdict || metric.movement() <= std::log1p(margin);
  };
  return largest_possible_effect(candidate) || std::ranges::all_of(candidate.metrics, is_unmoved);
}

std::string reason_by_metrics(const CandidateVerdict& candidate, const ByMetrics& facts) {
  if (candidate.has_effect()) return effects_of(candidate.metrics);
  auto reason = candidate.verdict == Verdict::same ? "no difference beyond " + format_percent(facts.margin)
                                                   : open_question(candidate, facts.too_few_digits);
  if (!looks_effectless(candidate, facts.margin)) return reason;
  for (const auto& cause : facts.no_effect_causes) reason += ". " + describe(cause);
  return reason;
}

std::string why_not_positive(const cause::NotPositive& it) {
  const auto value = parse_real(it.value);
  if (!value) return fmt::format("{} is {}, which is not a finite number", it.metric, it.value);
  return fmt::format("{} is {}, and a gain is a ratio of positive values", it.metric,
                     *value == 0 ? "zero" : fmt::format("negative ({})", it.value));
}

std::string why_missing(const cause::MetricMissing& it) {
  const auto figures = it.figures.empty() ? "" : ". The figures that it printed: " + join(it.figures, "; ");
  if (it.metric == headline_metric) return "it printed no figure that is clearly its speed" + figures;
  return fmt::format("it reported no metric '{}', only {}{}", it.metric, join_words(it.present), figures);
}

std::string why_never_ready(const cause::NeverReady& it) {
  const auto start = fmt::format("the server was not ready after {}: ", format_duration(it.waited));
  if (!it.address) return start + fmt::format("it printed no line that matches '{}'", it.text.value_or(""));
  if (it.last_status)
    return start + fmt::format("{} last answered with status {}", *it.address, *it.last_status);
  return start + "nothing answered at " + *it.address;
}

bool has_worked(const Run& run) {
  return std::ranges::any_of(run.launches, [](const Launch& launch) { return !launch.failure; });
}

std::string about_good_side(const Run& run) {
  auto text = fmt::format("The good environment is {}.", good_side_of(run.options));
  for (const auto& group : run.plan.left_out)
    text += fmt::format(" It keeps {} ({}).", printable(join_words(group.names)), reason_of(group));
  if (!run.options.sides.good.empty())
    return text +
           " If the program works there, it needs more than the variables: a user, a folder or a file.";
  return text +
         fmt::format(" Where the program works, save the variables with: {}. Then give --good good.env.",
                     line_to_save_variables("good.env"));
}

bool prints_local_address(const Failure& failure) {
  return std::ranges::any_of(failure.last_lines, [](const std::string& line) {
    return contains(line, "://127.0.0.1") || contains(line, "://localhost") || contains(line, "://0.0.0.0");
  });
}

// Such launchers count on a double-click, which starts them in their own folder.
std::string about_launchers_folder(const Program& program) {
  const auto& launcher = program.words.front();
  const auto separator = launcher.find_last_of("\\/");
  const bool is_batch = lower(launcher).ends_with(".bat") || lower(launcher).ends_with(".cmd");
  if (!is_batch || separator == std::string::npos || launcher.substr(0, separator) == ".") return {};
  return "A batch file may work only in its own folder. Open that folder, and start envtune there. ";
}

std::string step_after(const Run& run, const Failure& failure) {
  const auto& program = run.options.program;
  if (has_worked(run)) {
    return "It worked earlier in this run, so no setting is blamed. If a launch leaves something in the way "
           "of the next, such as its output file, remove that with --prepare CMD. The run is saved; to carry "
           "on: " +
           how_to_resume(run);
  }
  if (std::holds_alternative<cause::NeverReady>(failure.cause))
    return "Check --ready or --ready-text, or allow it longer with --timeout.";
  if (std::holds_alternative<cause::ServerEnded>(failure.cause))
    return "Make sure that it runs by itself, and stays in the foreground: " + server_of(program);
  if (std::holds_alternative<cause::TooFewReadings>(failure.cause))
    return "--show-output shows what it prints; a pipe within the command can hold lines back. Name the "
           "objective with --metric TEXT or --maximize REGEX, "
           "or allow it longer with --timeout.";
  if (failure.kind == FailureKind::timeout && !program.server && prints_local_address(failure))
    return "It seems to be a server, which never ends by itself. Start it with --serve, and put a command "
           "that gives it work after the --. If it does end, allow it longer with --timeout.";
  if (failure.kind == FailureKind::timeout) return "Allow it longer with --timeout.";
  if (failure.kind == FailureKind::no_metric)
    return "Compare the option with what it prints; --show-output shows all of that.";
  if (std::holds_alternative<cause::PrepareEnded>(failure.cause)) {
    const auto line = without_credentials(*program.prepare);
    return runs_on_windows ? "Make sure that it runs by itself, in cmd: " + printable(line)
                           : "Make sure that it runs by itself: sh -c " + shell_word(line);
  }
  const auto* ended = std::get_if<cause::ProgramEnded>(&failure.cause);
  const auto if_normal =
      ended != nullptr && ended->status && !program.suite
          ? fmt::format("If that status is a normal end, add --ok-exit {}. ", *ended->status)
          : "";
  return fmt::format("{}{}Make sure that it runs by itself: {}{}", about_launchers_folder(program), if_normal,
                     program.suite ? "envtune " : "", command_to_paste(without_credentials(program.words)));
}

}  // namespace

std::optional<double> largest_possible_effect(const CandidateVerdict& candidate) {
  constexpr double widest_useful_bound = 1;
  double largest = 0;
  for (const auto& metric : candidate.metrics) {
    if (metric.verdict != Verdict::inconclusive) continue;
    if (!metric.gain || !metric.gain->low) return std::nullopt;
    largest = std::max({largest, *metric.gain->high - 1, 1 / *metric.gain->low - 1});
  }
  if (candidate.metrics.empty() || largest > widest_useful_bound) return std::nullopt;
  return largest;
}

std::string cause_of(const Failure& failure) {
  using namespace cause;
  using fmt::format;
  const Overloaded words{
      [](const std::string& stored) { return stored; },
      [](const ProgramEnded& it) { return "it " + it.how; },
      [](const PrepareEnded& it) { return "the --prepare command " + it.how; },
      [](const ServerEnded& it) {
        return format("the server {} {}", it.how,
                      it.was_ready ? "while its client ran" : "before it was ready");
      },
      [](const NeverReady& it) { return why_never_ready(it); },
      [](const TooFewReadings& it) {
        const auto what = it.objective == headline_metric ? "its speed" : format("'{}'", it.objective);
        return format("it timed out after {} while envtune waited for it to print {}, {}",
                      format_duration(it.waited), what,
                      it.readings == 0 ? "which it never did"
                                       : format("which it did only {}", count_of(it.readings, "time")));
      },
      [](const NoGpuMeter& it) {
        return format("no GPU offers {} for it. That takes an NVIDIA or AMD card that the program uses{}",
                      it.metric, it.metric == gpu_memory_metric ? "" : ", and a launch of a second or more");
      },
      [](const UnfitRequirement& it) {
        return format("the limit of --require '{}' is in a unit that does not fit the metric, which {}",
                      it.requirement, it.unit.empty() ? "has none" : "is in " + it.unit);
      },
      [](const NoDevice& it) { return "no device: " + it.detail; },
      [](HidesEveryGpu) {
        return format("no device: it hides every GPU that the baseline has, so it was not launched");
      },
      [](const NoMatch& it) {
        return format("no line of its output matches {}'{}'", it.is_check ? "--check " : "", it.pattern);
      },
      [](const NotANumber& it) {
        return format("'{}' captured '{}', which is not a number", it.pattern,
                      shorten(printable(it.captured), 60));
      },
      [](const BadMetricLine& it) { return it.problem; },
      [](const MetricMissing& it) { return why_missing(it); },
      [](const FigureMissing& it) {
        return format(
            "it did not print {}, the speed that is judged. To go by wall time, add --metric wall_time",
            it.name);
      },
      [](const FileNotWritten& it) {
        return format("it did not write '{}', which --check-file names", it.path);
      },
      [](const Waived& it) {
        return it.metric.empty() ? "the suite waived every workload"
                                 : format("{} was waived: {}", it.metric, it.reason);
      },
      [](const NotPositive& it) { return why_not_positive(it); },
      [](const UnitChanged& it) {
        if (!it.baseline_unit)
          return format("{} came in units that cannot be converted, so --reduce cannot combine them",
                        it.metric);
        return format(
            "{} came in '{}' here and in '{}' at the baseline; have the program print it in one unit",
            it.metric, it.unit, *it.baseline_unit);
      }};
  return printable(std::visit(words, failure.cause)) +
         (failure.printed_nothing ? "; it printed nothing at all" : "");
}

std::string describe(const Failure& failure) {
  auto text = cause_of(failure);
  if (!failure.last_lines.empty())
    text += fmt::format(". {} last output:\n{}", failure.server_lines.empty() ? "Its" : "The client's",
                        without_credentials(join(failure.last_lines, "\n")));
  if (!failure.server_lines.empty())
    text += fmt::format("{}The server's last output:\n{}", failure.last_lines.empty() ? ". " : "\n",
                        without_credentials(join(failure.server_lines, "\n")));
  return text;
}

std::string describe(const note::MissedRequirement& missed) {
  const auto share = missed.baseline > 0
                         ? fmt::format(", {:.0f}% of the baseline's", 100 * missed.value / *missed.baseline)
                         : "";
  return fmt::format("{} misses {}, with {}{}", missed.by_baseline ? "The baseline" : "it",
                     printable(missed.requirement), format_value(missed.value, missed.unit), share);
}

std::string reason_of(const CandidateVerdict& candidate) {
  return std::visit(Overloaded{[](const std::string& stored) { return without_credentials(stored); },
                               [&](const ByMetrics& facts) { return reason_by_metrics(candidate, facts); },
                               [](const note::OneTimeWork& facts) { return describe(Note(facts)); },
                               [](const note::MissedRequirement& facts) { return describe(facts); },
                               [](const note::FigureMissing& facts) { return describe(Note(facts)); },
                               [](const auto& facts) { return describe(facts); }},
                    candidate.reason);
}

std::string main_effects_of(const CandidateVerdict& candidate) {
  const auto moved = moved_metrics(candidate);
  if (moved.empty()) return "no clear change";
  auto text = effects_of({moved.front()});
  const auto loss = std::ranges::find(moved, Verdict::worse, &MetricVerdict::verdict);
  return loss == moved.begin() || loss == moved.end() ? text : text + ", but " + effects_of({*loss});
}

std::string describe(const Estimate& estimate, const MetricVerdict& objective) {
  return fmt::format("{} (about {})", describe(estimate.variation),
                     describe_change(objective, estimate.gain));
}

std::string reason_of(const Tuning& tuning) {
  const auto* end = std::get_if<SearchEnd>(&tuning.reason);
  if (end == nullptr) return std::get<std::string>(tuning.reason);
  const auto best = describe(end->best, tuning.objective);
  switch (end->kind) {
    using enum SearchEnd::Kind;
    case not_started: return "The baseline has not run yet.";
    case confirmed:
      return fmt::format("Confirmed by {} against the baseline.", count_of(tuning.rounds, "fresh round"));
    case exhausted: return "Every setting that works was tried often enough for a gain to show.";
    case out_of_launches:
      return "The run ended before every setting was well tried; more launches might find a gain.";
    case may_change_result:
      return fmt::format("The search favoured {}, but that may change the result: {}", best,
                         describe(end->change.value_or(ResultChange{})));
    case numerics_unchecked:
      return fmt::format(
          "The search favoured {}, but that changes numerics, and your check could not test it. To accept "
          "it, add --allow-numerics.",
          best);
    case no_gain:
      return fmt::format("The search favoured {}, but fresh launches showed no gain above the margin of {}.",
                         best, format_percent(end->margin));
    case stalls:
      return fmt::format("The search favoured {}, but {} is {}.", describe(end->best.variation),
                         printable(tuning.objective.name), stalls_of(tuning.objective));
    case misses_requirements:
      return "The baseline misses a requirement, and nothing was found that meets them all.";
    case unconfirmed: break;
  }
  return fmt::format(
      "The best so far is {}, but too few fresh launches back it. More launches would settle it, as would "
      "envtune try with those settings.",
      best);
}

std::string reason_of(const Culprit& culprit) {
  if (const auto* stored = std::get_if<std::string>(&culprit.reason)) return without_credentials(*stored);
  const auto* incident = std::get_if<Incident>(&culprit.reason);
  if (incident == nullptr) return "may change the result";
  const auto& [failure, change, wall_time, certain] = *incident;
  if (culprit.verdict == Verdict::worse) {
    return fmt::format("{}: cut short after {}",
                       certain ? "hangs or is far slower" : "may hang or be far slower",
                       format_duration(wall_time));
  }
  if (culprit.verdict == Verdict::changes_result)
    return (certain ? "changes the result: " : "may change the result: ") +
           describe(change.value_or(ResultChange{}));
  return (certain ? "fails: " : "may be why a launch failed: ") +
         (failure ? describe(*failure) : "it gave no value to judge");
}

std::string baseline_message(const Run& run, const Failure& failure) {
  if (run.options.mode == Mode::bisect) {
    return fmt::format("the program fails even in the good environment: {}\n{}{}", describe(failure),
                       has_worked(run) ? "" : about_good_side(run) + '\n', step_after(run, failure));
  }
  // A mask is the likelier cause than anything that the program prints.
  const bool may_lack_device =
      !has_worked(run) && !std::holds_alternative<cause::PrepareEnded>(failure.cause);
  const auto hidden = may_lack_device ? hidden_at_baseline(run) : std::nullopt;
  return fmt::format(
      "{} baseline, {} with {}, failed: {}\n{}", hidden ? describe(*hidden) + "\nThe" : "the",
      run.options.program.server ? subject_of(run.options.program) : command_of(run.options.program),
      run.options.compares_files() ? "the variables of " + good_side_of(run.options) : "no setting",
      describe(failure), step_after(run, failure));
}

}  // namespace envtune
