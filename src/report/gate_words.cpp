#include "report/gate_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/next_commands.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "report/recheck_words.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

using LossKind = LossVerdict::Kind;

enum class Bound { lower, upper };

// Rounded outwards, so that it stays a bound.
std::string loss_in_percent(double gain, Bound bound) {
  const double percent = loss_of(gain) * 100;
  const int decimals = percent < 1 ? 2 : percent < 100 ? 1 : 0;
  const double scale = std::pow(10, decimals);
  const double rounded = bound == Bound::upper ? std::ceil(percent * scale) : std::floor(percent * scale);
  return fmt::format("{:.{}f}%", rounded / scale, decimals);
}

std::string least_loss(const Gain& gain) { return loss_in_percent(*gain.high, Bound::lower); }
std::string most_loss(const Gain& gain) { return loss_in_percent(*gain.low, Bound::upper); }

std::string range_of_loss(const Gain& gain) {
  if (*gain.high >= 1) return fmt::format("may be up to {} worse", most_loss(gain));
  return fmt::format("is between {} and {} worse", least_loss(gain), most_loss(gain));
}

// It follows the metric's name.
std::string loss_words(const MetricVerdict& metric) {
  const auto& loss = *metric.loss;
  if (loss.kind == LossKind::not_comparable) return "is no longer printed in a way that compares";
  if (!metric.gain || !metric.gain->low) return "was measured too few times to tell";
  const auto& gain = *metric.gain;
  if (loss.mean_gain) {
    return fmt::format("{} {} on average, because some launches stall",
                       loss.is_beyond_limit() ? "is" : "may be", describe_change(metric, *loss.mean_gain));
  }
  if (loss.kind == LossKind::beyond_limit)
    return fmt::format("is {}, a loss of at least {}", describe_change(metric, gain.typical),
                       least_loss(gain));
  if (loss.kind != LossKind::within_limit) return range_of_loss(gain);
  if (*gain.low > 1) return "is " + describe_change(metric, gain.typical);
  return *gain.low == 1 ? "is no worse" : fmt::format("is at most {} worse", most_loss(gain));
}

std::string first_line_of(const std::string& text) {
  const auto line = trim(split(text, '\n').front());
  return std::string(line.substr(0, std::min(line.find(". "), line.find_last_not_of(".:") + 1)));
}

std::string why_by_verdict(const CandidateVerdict& candidate) {
  if (const auto* failure = std::get_if<Failure>(&candidate.reason))
    return "the program fails: " + first_line_of(cause_of(*failure));
  if (candidate.verdict == Verdict::changes_result) return "the program's result changes";
  if (std::holds_alternative<note::OneTimeWork>(candidate.reason))
    return "nothing can be told, as the program may do its work only once";
  return first_line_of(reason_of(candidate));
}

std::string about_baseline(const GateFinding& finding, const BaselineVerdict& baseline) {
  if (baseline.changed_result) return "the baseline's " + describe(*baseline.changed_result);
  if (baseline.missed) return "the baseline no longer meets " + printable(baseline.missed->requirement);
  if (finding.metric == nullptr) return "the earlier run has no figure for the baseline";
  return fmt::format("against the earlier run, the baseline's {} {}", printable(finding.metric->name),
                     loss_words(*finding.metric));
}

std::string about_candidate(const GateFinding& finding) {
  switch (finding.cause) {
    using enum GateFinding::Cause;
    case loss: return printable(finding.metric->name) + ' ' + loss_words(*finding.metric);
    case verdict: return why_by_verdict(*finding.candidate);
    case lacks_figure: return "the program no longer prints its speed";
    case unconfirmed_failure: return "a launch failed, and the run ended before it could tell why";
    case unmeasured:
    case changed_result:
    case misses_requirement: break;
  }
  return "there were too few runs to tell";
}

bool more_runs_help(const GateFinding& finding) {
  if (finding.outcome != GateOutcome::undecided) return false;
  if (finding.metric != nullptr) return finding.metric->loss->kind == LossKind::open;
  return finding.candidate != nullptr && (finding.cause == GateFinding::Cause::unmeasured ||
                                          finding.cause == GateFinding::Cause::unconfirmed_failure);
}

// Twice the forecast, since a new run has its own luck, and ends as soon as it can tell.
std::size_t launches_to_settle(const Gate& gate, const JudgedRun& judged) {
  constexpr std::size_t rounds_without_forecast = 50;
  std::size_t rounds = 0;
  for (const auto& finding : gate.findings) {
    if (!more_runs_help(finding)) continue;
    const auto made = finding.candidate != nullptr ? finding.candidate->rounds : judged.baseline()->launches;
    const auto more = finding.metric != nullptr ? finding.metric->loss->more_runs : std::nullopt;
    rounds = std::max(rounds, 2 * (made + more.value_or(rounds_without_forecast)));
  }
  const auto launches = (judged.candidates().size() + 1) * (judged.run.options.limits.warmup + rounds);
  return (launches / 10 + 1) * 10;
}

std::string why_more_runs_fail(const GateFinding& finding) {
  const auto kind = finding.metric != nullptr ? finding.metric->loss->kind : LossKind::open;
  if (kind == LossKind::too_few_digits)
    return "More runs would not settle it: the program prints too few digits. Have it print more, judge "
           "--metric wall_time, or allow a larger --max-loss.";
  if (kind == LossKind::too_few_launches_then)
    return "More runs would not settle it: the earlier run's launches were too few for their noise. Allow a "
           "larger --max-loss, or make a new run with a larger --min-runs to recheck.";
  if (finding.candidate == nullptr) return "Make a new run to recheck.";
  if (std::holds_alternative<note::OneTimeWork>(finding.candidate->reason))
    return "Repeat the command with a --prepare that removes what the program keeps between launches.";
  return "To judge what both sides have, repeat the command with --metric wall_time.";
}

void advise(const Gate& gate, const JudgedRun& judged, GateWords& words) {
  if (!judged.complete || gate.outcome == GateOutcome::failed) return;
  if (gate.outcome == GateOutcome::passed) {
    if (std::ranges::count(judged.candidates(), Verdict::inconclusive, &CandidateVerdict::verdict) > 0)
      words.advice =
          "A gate need only show that the loss is under its limit, so a verdict may stay inconclusive.";
    return;
  }
  const auto stuck = std::ranges::find_if(gate.findings, [](const GateFinding& it) {
    return it.outcome == GateOutcome::undecided && !more_runs_help(it);
  });
  if (stuck != gate.findings.end()) {
    words.advice = why_more_runs_fail(*stuck);
    return;
  }
  const auto launches = launches_to_settle(gate, judged);
  words.advice = "The run reached its limit first. Unless the loss lies right at --max-loss, ";
  if (reads_output_of_command(judged.run.options)) {
    words.advice += fmt::format("--max-launches {} in place of its limits should settle it.", launches);
  } else {
    words.advice += "this should settle it:";
    words.command = command_to_measure_longer(judged.run, launches);
  }
}

std::string gate_answer(const Gate& gate, const JudgedRun& judged) {
  const auto limit = format_percent(gate.max_loss);
  if (!judged.complete) return fmt::format("The gate of {} is undecided: the run is not finished.", limit);
  constexpr std::array states{"failed", "is undecided", "passed"};
  const auto start =
      fmt::format("The gate of {} {}", limit, states.at(static_cast<std::size_t>(gate.outcome)));
  if (gate.findings.empty()) return fmt::format("{}. {}", start, no_difference_answer);
  const bool is_worst_of_several = gate.outcome == GateOutcome::passed && gate.findings.size() > 1;
  return fmt::format("{}{} {}.", start, is_worst_of_several ? ". At worst," : ":",
                     describe(gate.findings.front(), judged));
}

}  // namespace

std::string describe(const GateFinding& finding, const JudgedRun& judged) {
  if (finding.candidate == nullptr) return about_baseline(finding, *judged.baseline());
  return fmt::format("with {}, {}", in_brief(finding.candidate->variation), about_candidate(finding));
}

std::optional<GateWords> gate_words(const JudgedRun& judged) {
  const auto gate = gate_of(judged);
  if (!gate) return std::nullopt;
  GateWords words{gate->outcome, gate_answer(*gate, judged)};
  for (const auto& finding : gate->findings) {
    constexpr std::array labels{"Fails", "Undecided", "Passes"};
    if (gate->findings.size() > 1)
      words.findings.push_back(fmt::format("{}: {}.", labels.at(static_cast<std::size_t>(finding.outcome)),
                                           describe(finding, judged)));
  }
  advise(*gate, judged, words);
  return words;
}

}  // namespace envtune
