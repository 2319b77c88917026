#include "report/bisection_words.hpp"

#include <fmt/format.h>

#include "environment/user_shell.hpp"
#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

using BisectionEnd = Bisection::End;

// A long value would bury the sentence.
std::string cause_in_brief(const FoundCause& cause) {
  constexpr std::size_t longest_setting = 60;
  auto settings = cause.settings();
  // "The lack of A and B=1" could be read as lacking both.
  std::ranges::stable_partition(settings, [](const Setting& setting) { return setting.value.has_value(); });
  return join_words(texts_of(settings, [](const Setting& setting) {
    if (!setting.value) return "the lack of " + printable(setting.name);
    const auto whole = describe(setting);
    const bool is_telling = display_width(whole) <= longest_setting && setting.value != "[hidden]";
    return is_telling ? whole : "the value of " + printable(setting.name);
  }));
}

bool comes_and_goes(const Bisection& bisection, const MixtureTally& tally) {
  // Noise alone puts a few launches on the wrong side of a slowdown.
  return bisection.symptom == Symptom::fails ? tally.with_symptom < tally.launches
                                             : tally.with_symptom * 3 < tally.launches * 2;
}

std::string slowdown_words(const MetricVerdict& metric) {
  return metric.gain ? describe_change(metric, metric.gain->typical) : "slower";
}

// Completes "The program …".
std::string what_program_does(const Bisection& bisection, const MixtureTally& tally) {
  const auto* often = comes_and_goes(bisection, tally) ? " now and then" : "";
  if (const auto* missed = std::get_if<note::MissedRequirement>(&bisection.sign))
    return fmt::format("misses {}{}", printable(missed->requirement), often);
  if (bisection.symptom == Symptom::fails) return fmt::format("fails{}", often);
  if (bisection.symptom != Symptom::slower || bisection.metrics.empty())
    return fmt::format("gives another result{}", often);
  const auto metric = bisection.metrics.front().moved_to(tally.value);
  const auto change = slowdown_words(metric);
  return change.ends_with("slower") ? fmt::format("is {}{}", change, often)
                                    : fmt::format("has a {} {}{}", change, printable(metric.name), often);
}

// Where the bad side turned out to be the better one.
const MetricVerdict* gain_of_bad_side(const Bisection& bisection) {
  const auto better = std::ranges::find(bisection.metrics, Verdict::better, &MetricVerdict::verdict);
  return better == bisection.metrics.end() || !better->gain ? nullptr : &*better;
}

std::string bisection_answer(const Bisection& bisection, const Options& options) {
  const auto& causes = bisection.causes;
  if (options.given.empty()) return "The two environments are the same, so no variable is the cause.";
  if (const auto* better = gain_of_bad_side(bisection)) {
    return fmt::format("The program does better in the bad environment: its {} is {}.",
                       printable(better->name), describe_change(*better, better->gain->typical));
  }
  if (bisection.end == BisectionEnd::alike) return "The program acts alike in both environments.";
  if (!bisection.symptom) return "No difference in how the program acts has been found so far.";
  if (causes.empty()) {
    return fmt::format("In the bad environment the program {}, and the cause is not known yet.",
                       what_program_does(bisection, bisection.bad));
  }
  const auto& first = causes.front();
  auto answer = fmt::format("The program {} because of {}{}.", what_program_does(bisection, first.tally),
                            cause_in_brief(first), first.variables.size() > 1 ? " together" : "");
  for (const auto& other : std::span(causes).subspan(1)) {
    answer += fmt::format(" Another cause is {}{}.", cause_in_brief(other),
                          other.variables.size() > 1 ? " together" : "");
  }
  return answer;
}

std::string without_symptom(const Bisection& bisection, const Options& options) {
  if (bisection.good.launches == 0) return "The program has not run yet.";
  if (options.given.empty()) return "The program worked.";
  if (bisection.bad.launches == 0) return "The program has not run in the bad environment yet.";
  std::string text = "In the bad environment it did not fail, and was not shown to be slower.";
  for (const auto& metric : bisection.metrics) {
    if (metric.gain.value_or(Gain{}).low && metric.verdict != Verdict::same)
      text +=
          fmt::format(" Its {} could be anything from {}.", printable(metric.name), describe_range(metric));
  }
  return text;
}

std::string symptom_words(const Bisection& bisection, const Options& options) {
  if (!bisection.symptom) return without_symptom(bisection, options);
  const auto slower = [&](const std::string& /*none*/) {
    const auto metric = bisection.metrics.empty() ? MetricVerdict() : bisection.metrics.front();
    return fmt::format("{} is {}: {} → {}.", printable(metric.name), slowdown_words(metric),
                       format_value(metric.baseline, metric.unit), format_value(metric.value, metric.unit));
  };
  const auto failed = [](const Failure& failure) {
    return describe(failure) + (failure.last_lines.empty() && failure.server_lines.empty() ? "." : "");
  };
  return "In the bad environment, " +
         std::visit(Overloaded{slower, failed, [](const auto& facts) { return describe(facts) + '.'; }},
                    bisection.sign);
}

std::string launches_in_words(const Bisection& bisection, const MixtureTally& tally) {
  auto launches = count_of(tally.launches, "launch", "launches");
  if (!bisection.symptom) return launches;
  auto text = fmt::format("the symptom in {} of {}", tally.with_symptom, launches);
  if (tally.value && !bisection.metrics.empty())
    text += fmt::format(", at {}", format_value(tally.value, bisection.metrics.front().unit));
  return tally.failure ? fmt::format("{}; another failure: {}", text, cause_of(*tally.failure)) : text;
}

std::vector<BisectionWords::Seen> evidence_in(const Bisection& bisection) {
  std::vector<BisectionWords::Seen> rows;
  const auto add = [&](const std::string& environment, const MixtureTally& tally) {
    if (tally.launches > 0) rows.push_back({environment, launches_in_words(bisection, tally)});
  };
  add("good", bisection.good);
  add("bad", bisection.bad);
  const bool has_several = bisection.causes.size() > 1;
  for (const auto& cause : bisection.causes) {
    const auto names = printable(join(texts_of(cause.settings(), &Setting::name), ", "));
    add(fmt::format("good, with {}", has_several ? names : "the cause"), cause.tally);
  }
  add(has_several ? "bad, without the causes" : "bad, without the cause", bisection.rest);
  return rows;
}

std::string suspects_words(const Bisection& bisection, const JudgedRun& judged) {
  const auto& suspects = bisection.suspects;
  const auto differences = judged.run.options.given.size();
  const auto* way_on =
      judged.complete ? " A limit came first: allow more with --max-launches or --budget." : "";
  if (!bisection.causes.empty() && suspects.empty())
    return fmt::format("Whether that is all that is wrong has not been tried.{}", way_on);
  if (suspects.empty() || (suspects.size() == differences && differences > 1))
    return fmt::format("None of the differences is ruled out yet.{}", way_on);
  return fmt::format(
      "{} narrowed down to {} of {}, which is not confirmed: {}.{}",
      bisection.causes.empty() ? "The cause, or a part of it, is" : "There is a further cause,",
      suspects.size(), count_of(differences, "difference"), printable(join(suspects, ", ")), way_on);
}

std::string where_else_to_look(const Run& run) {
  std::string text =
      "The cause may be no variable: look at the user, the working folder, limits, files and drivers.";
  if (run.options.sides.good.empty() || run.options.sides.bad.empty())
    text +=
        fmt::format(" To compare every variable, save both environments with {}, and give --good and --bad.",
                    line_to_save_variables("FILE"));
  if (!run.plan.left_out.empty())
    text +=
        fmt::format(" To try the program without one that was left out, write {} into the file for --good.",
                    user_shell() == Syntax::sh ? "unset NAME" : "set NAME=");
  return text;
}

std::string closing_step(const Bisection& bisection, const JudgedRun& judged) {
  switch (bisection.end) {
    using enum BisectionEnd;
    case alike:
      return gain_of_bad_side(bisection) != nullptr
                 ? "To find out why, give the slower environment as --bad and the faster one as --good."
                 : where_else_to_look(judged.run);
    case too_rare:
      return "The symptom is too rare or too slight to trace. Give a command that repeats the work, so that "
             "a launch shows it more plainly.";
    case goes_otherwise:
      return "That is not all: the program then goes wrong in another way. After the change, run bisect "
             "again.";
    case more_causes: return "There are more causes. After these changes, run bisect again.";
    case unfinished:
      return find_note<note::OneTimeWork>(bisection.notes) != nullptr ? ""
                                                                      : suspects_words(bisection, judged);
    case cured: break;
  }
  return {};
}

}  // namespace

BisectionWords words_of(const Bisection& bisection, const JudgedRun& judged) {
  const auto& options = judged.run.options;
  BisectionWords words;
  words.answer = bisection_answer(bisection, options);
  words.sides =
      fmt::format("The good environment, or baseline, is {}, and the bad one is {}. They have {}.",
                  good_side_of(options), bad_side_of(options),
                  options.given.empty() ? "no difference" : count_of(options.given.size(), "difference"));
  words.symptom = symptom_words(bisection, options);
  for (const auto& cause : bisection.causes) {
    for (const auto& variable : cause.variables) {
      words.blamed.push_back(explanation_of(variable, judged.run.plan));
      words.steps.push_back(fix_for(variable, options));
    }
  }
  if (auto last = closing_step(bisection, judged); !last.empty()) words.steps.push_back({std::move(last)});
  words.evidence = evidence_in(bisection);
  return words;
}

}  // namespace envtune
