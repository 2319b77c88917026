#include "cli/runs/gates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "run/gate.hpp"
#include "strategy/compare/least_limits.hpp"
#include "strategy/plan/planner.hpp"
#include "text/strings.hpp"

namespace envtune::cli {
namespace {

// "with --runs 3: it takes at least --runs 4". Returns nullopt when the limits are wide enough.
std::optional<std::string> why_never_shown(Verdict verdict, const Run& run) {
  const auto& limits = run.options.limits;
  const auto least = least_limits_to_show(verdict, run);
  std::vector<std::string> given;
  std::vector<std::string> needed;
  const auto check = [&](std::string_view option, std::optional<std::size_t> limit, std::size_t fewest) {
    if (!limit || *limit >= fewest) return;
    given.push_back(fmt::format("{} {}", option, *limit));
    needed.push_back(fmt::format("{} {}", option, fewest));
  };
  check(limits.min_runs == limits.max_runs ? "--runs" : "--max-runs", limits.max_runs, least.runs);
  check("--max-launches", limits.max_launches, least.launches);
  if (given.empty()) return std::nullopt;
  return fmt::format("with {}. That takes at least {}, and more where the effect is small", join_words(given),
                     join_words(needed));
}

bool needs_interval(Verdict verdict) { return !is_ruled_out(verdict) && verdict != Verdict::inconclusive; }

bool lacks_interval(const CandidateVerdict& candidate) {
  return !is_ruled_out(candidate.verdict) &&
         std::ranges::none_of(candidate.metrics,
                              [](const MetricVerdict& it) { return it.gain && it.gain->low; });
}

}  // namespace

void require_limits_to_show(const std::vector<Verdict>& fail_if, const Run& run) {
  // A bisection tells a symptom at sight where it can, so it has no least number of rounds.
  if (run.options.mode == Mode::bisect) return;
  for (const auto verdict : fail_if) {
    const auto why = why_never_shown(verdict, run);
    if (!why) continue;
    throw NothingToMeasure(
        fmt::format("--fail-if {} could never be shown {}. For a gate that passes only once it has shown a "
                    "loss to be small, use --max-loss PERCENT{}.",
                    name_of(verdict), *why, run.options.mode == Mode::try_settings ? "" : " with try"));
  }
}

void warn_of_undecidable_gate(const Run& run) {
  const auto& max_loss = run.options.max_loss;
  if (!max_loss || (run.plan.candidates.empty() && !run.earlier)) return;
  if (const auto why = why_never_shown(Verdict::worse, run))
    warn(fmt::format("--max-loss can never be decided {}. Unless a launch goes wrong, this ends with exit 5.",
                     *why));
  if (*max_loss == 0)
    warn("--max-loss 0 passes only what is shown to be better, and never what changes nothing.");
}

ExitCode exit_code_of(const JudgedRun& judged, const std::vector<Verdict>& verdicts,
                      const std::vector<Verdict>& fail_if) {
  const auto is_unwanted = [&](Verdict verdict) {
    return verdict == Verdict::failed || has(fail_if, verdict);
  };
  if (!fail_if.empty() && std::ranges::any_of(verdicts, is_unwanted)) return ExitCode::found;
  const auto gate = gate_of(judged);
  if (gate && gate->outcome != GateOutcome::passed)
    return gate->outcome == GateOutcome::failed ? ExitCode::found : ExitCode::undecided;

  // What --budget allows is known only afterwards.
  const auto verdict = std::ranges::find_if(fail_if, needs_interval);
  if (!judged.complete || verdict == fail_if.end() ||
      std::ranges::none_of(judged.candidates(), lacks_interval))
    return ExitCode::done;
  complain(
      fmt::format("a limit ended the run before --fail-if {} could have been shown. Allow more runs or a "
                  "longer --budget, or use --max-loss PERCENT.",
                  name_of(*verdict)));
  return ExitCode::usage;
}

}  // namespace envtune::cli
