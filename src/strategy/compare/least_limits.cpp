#include "strategy/compare/least_limits.hpp"

#include <algorithm>

#include "strategy/compare/candidate_evidence.hpp"
#include "strategy/tune/pace.hpp"
#include "suite/suite.hpp"

namespace envtune {
namespace {

// What a program of the user's prints is unknown before it has run.
std::size_t fewest_judged_metrics(const Options& options) {
  if (!options.program.suite || options.objective) return 1;
  std::size_t metrics = 0;
  for (const auto workload : parse_suite_arguments(std::span(options.program.words).subspan(1)).workloads)
    metrics += metrics_of(workload).size();
  return std::max<std::size_t>(metrics, 1);
}

std::size_t fewest_rounds_to_show(Verdict verdict, const Run& run) {
  // A result must be seen to repeat at the baseline, for which a warm-up counts.
  if (verdict == Verdict::changes_result) return run.options.limits.warmup > 0 ? 1 : 2;
  if (verdict == Verdict::misses_requirement) return 1;
  const auto questions =
      std::max<std::size_t>(candidates_in_all_shards(run), 1) * fewest_judged_metrics(run.options);
  return stats::fewest_rounds_for_bounds(false_alarm_rate / static_cast<double>(questions));
}

}  // namespace

LeastLimits least_limits_to_show(Verdict verdict, const Run& run) {
  const auto& options = run.options;
  const auto warmup = options.limits.warmup;
  if (verdict == Verdict::inconclusive) return {};
  if (options.mode == Mode::tune) {
    if (verdict != Verdict::better) return {1, warmup + tune::shortest_search};
    return {tune::fewest_confirming_launches / 2,
            warmup + tune::shortest_search + tune::fewest_confirming_launches};
  }
  const bool is_still_to_choose = options.trace_chooses() && !run.trace;
  const auto candidates = is_still_to_choose ? 1 : run.plan.candidates.size();
  // A failure counts once the baseline has worked before and after it.
  if (verdict == Verdict::failed) return {1, std::max<std::size_t>(warmup, 1) + candidates + 1};
  const auto rounds = fewest_rounds_to_show(verdict, run);
  return {rounds, (candidates + 1) * (warmup + rounds)};
}

}  // namespace envtune
