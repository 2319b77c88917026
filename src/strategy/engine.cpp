#include "strategy/engine.hpp"

#include <algorithm>

#include "execute/meters.hpp"
#include "strategy/attribution.hpp"
#include "strategy/replay.hpp"
#include "text/strings.hpp"
#include "trace/tracer.hpp"

namespace envtune {
namespace {

constexpr Seconds activity_period{60};
constexpr Seconds budget_grace{1};  // A launch that is nearly done is worth waiting for.

std::optional<Seconds> earlier_of(std::optional<Seconds> one, std::optional<Seconds> other) {
  return one && other ? std::min(one, other) : one ? one : other;
}

bool latest_baseline_worked(const Run& run) {
  const auto latest = std::find_if(run.launches.rbegin(), run.launches.rend(),
                                   [](const Launch& launch) { return launch.request.is_baseline(); });
  return latest != run.launches.rend() && !latest->failure;
}

// A program would fall back to the CPU, and that is no result. Under a launcher it may run on other hosts.
bool hides_every_gpu(const Run& run, const Variation& variation) {
  const auto is_in_variation = [&](const Setting& setting) { return has(variation.settings, setting); };
  return !run.launcher() && std::ranges::any_of(run.plan.hiding_every_gpu, [&](const Variation& hiding) {
    return std::ranges::all_of(hiding.settings, is_in_variation);
  });
}

}  // namespace

Engine::Engine(Journal& journal, Executor& executor, Observer& observer)
    : journal_(&journal),
      executor_(&executor),
      observer_(&observer),
      recorder_(run().options),
      timeouts_(run().options.limits.timeout, run().options.program.server || run().options.program.early_end,
                run().options.mode == Mode::bisect),
      spent_before_(run().elapsed()) {
  for (const auto& earlier : run().launches) {
    recorder_.learn(earlier);
    timeouts_.learn(earlier);
  }
}

Spent Engine::spent() const { return {run().launches.size(), spent_before_ + executor_->elapsed()}; }

bool Engine::may_launch() const {
  const auto& limits = run().options.limits;
  const auto [launches, time] = spent();
  return launches < limits.max_launches.value_or(SIZE_MAX) && time < limits.budget.value_or(Seconds::max());
}

std::optional<Seconds> Engine::time_left() const {
  const auto budget = run().options.limits.budget;
  if (!budget) return std::nullopt;
  return std::max(*budget - spent().time + budget_grace, Seconds(0));
}

void Engine::show(Progress progress) {
  const auto& limits = run().options.limits;
  const auto [launches, time] = spent();
  if (limits.budget) progress.time_left = earlier_of(progress.time_left, *limits.budget - time);
  if (limits.max_launches && launches > 0)
    progress.time_left = earlier_of(progress.time_left, time / launches * (*limits.max_launches - launches));
  observer_->progress(spent(), progress);
}

// Returns nullopt when Ctrl-Z made its times wrong.
std::optional<Launch> Engine::try_launch(Request request) {
  if (hides_every_gpu(run(), request.variation))
    return Launch{.request = request, .failure = Failure{FailureKind::no_device, cause::HidesEveryGpu{}}};
  if (run().options.program.prepare) {
    const auto left = time_left();
    const auto timeout = earlier_of(run().options.limits.timeout, left);
    if (const auto prepared = executor_->prepare(request, timeout); !prepared.exit.succeeded()) {
      auto made = unprepared_launch(std::move(request), prepared);
      made.failure->cut_short = made.failure->kind == FailureKind::timeout && timeout == left;
      return made;
    }
  }
  if (request.cutoff) *request.cutoff += timeouts_.allowance_for_server();
  request.cutoff = earlier_of(request.cutoff, time_left());
  const auto timeout = earlier_of(timeouts_.of(request.variation), request.cutoff);
  auto observed = executor_->launch(request, timeout);
  if (observed.exit.suspended) return std::nullopt;

  const auto exit = observed.exit;
  if (observed.shared_card) warn_once(note::CardShared{});
  if (request.is_baseline() && exit.succeeded() && !observed.readout.log.failure_counts.empty())
    warn_once(note::BaselineCountsFailures{});
  trace_ = std::move(observed.trace);
  auto made = recorder_.record(request, std::move(observed));
  const auto& objective = run().options.objective;
  if (!made.daemons.empty()) warn_once(note::DaemonsEnded{made.daemons});
  if (made.failure) {
    made.failure->cut_short = exit.kind == os::Exit::Kind::timed_out && timeout == request.cutoff;
  } else if (exit.memory_at_floor && objective && objective->name == peak_memory_metric) {
    warn_once(note::MemoryAtFloor{});
  }
  return made;
}

const Launch& Engine::launch(const Request& request, bool baseline_may_fail) {
  auto made = try_launch(request);
  for (; !made; made = try_launch(request)) observer_->warning(note::LaunchSuspended{});
  made->segment = run().segments.size() - 1;
  made->ended = spent().time;
  recorder_.learn(*made);
  timeouts_.learn(*made);
  for (const auto& figure : notes_on_figures(run().options, *made)) observer_->remark(figure);
  if (!request.is_baseline() || !made->failure || made->failure->cut_short)
    return journal_->add(std::move(*made));

  const auto failure = *made->failure;
  made->failure->last_lines.clear();  // No report shows them.
  made->failure->server_lines.clear();
  if (baseline_may_fail && request.phase != Phase::trace) warn_once(note::BaselineRepeated{*made->failure});
  const auto& recorded = journal_->add(std::move(*made));
  if (!baseline_may_fail) throw BaselineFailure(failure);
  return recorded;
}

void Engine::trace(Planner& planner) {
  if (run().trace || !planner.needs_trace()) return;
  std::optional<Trace> trace;
  if (may_launch()) {
    check_gpu_activity();
    if (observer_->wants_progress()) show({.stage = Progress::Stage::tracing});
    // The program may fail only because it is traced, so it gets a launch without the tracer.
    if (!launch({.phase = Phase::trace}, true).failure) trace = std::move(trace_);
    if (!trace && may_launch()) launch({.phase = Phase::warmup});
    if (trace && run().options.trace_chooses()) require_whole(*trace);
    if (trace && trace->lost_records) trace.reset();
  }
  const auto plan = run().options.trace_chooses() ? std::optional(planner.plan_from(trace)) : std::nullopt;
  auto summary = planner.summarise(trace, plan ? *plan : run().plan);
  if (trace && run().earlier) summary.newly_set = planner.newly_set(*trace, run().earlier->segment);
  journal_->add_trace(std::move(summary), plan);
}

// After several failures in a row, or a failure at the end, the baseline shows whether the program still
// works.
std::optional<Request> Engine::next_request(const Strategy& strategy) const {
  constexpr std::size_t most_failures_in_a_row = 3;
  if (strategy.confirms_failures_itself()) return strategy.next(spent());
  const Request baseline{.phase = Phase::warmup};
  const auto failures = unconfirmed_failures(run().launches).size();
  const bool is_last_launch = run().launches.size() + 1 == run().options.limits.max_launches;
  if (failures >= most_failures_in_a_row || (failures > 0 && is_last_launch)) return baseline;
  const auto* last = run().launches.empty() ? nullptr : &run().launches.back();
  if (last != nullptr && last->request.is_baseline() && last->failure && last->request.phase == Phase::warmup)
    return baseline;
  const auto request = strategy.next(spent());
  return !request && failures > 0 ? baseline : request;
}

void Engine::complete(const std::function<void(Conclusion&)>& amend) {
  auto strategy = replay(run());
  while (may_launch()) {
    const auto request = next_request(*strategy);
    if (!request) break;
    // Between rounds only, so that no launch of a round has a longer rest before it than chance gives.
    const auto& launches = run().launches;
    const bool between_rounds =
        launches.empty() || request->round == 0 || request->round != launches.back().request.round;
    if (!activity_checked_ || (between_rounds && spent().time - *activity_checked_ > activity_period))
      check_gpu_activity();
    if (observer_->wants_progress()) show(strategy->progress(spent()));
    const auto& made = launch(*request, strategy->repeats_failed_baseline() && latest_baseline_worked(run()));
    strategy->record(made);
    // The failures just before it were no setting's doing.
    if (made.failure && request->is_baseline()) strategy = replay(run());
  }
  check_gpu_activity();
  for (const auto* failed : failures_not_to_blame(run(), *strategy))
    warn_once(note::UnconfirmedFailure{failed->request.variation, *failed->failure});
  auto conclusion = conclude(run(), strategy.get());
  if (amend) amend(conclusion);
  journal_->conclude(std::move(conclusion));
}

void Engine::warn_once(const Note& warning) {
  if (journal_->warn(warning)) observer_->warning(warning);
}

void Engine::check_gpu_activity() {
  // The segment's own probe is fresh at the start; later ones see the card under load.
  const auto& known = run().segments.back().devices;
  for (const auto& disturbance :
       disturbances_in(activity_checked_ ? executor_->observe_activity(known) : known))
    warn_once(disturbance);
  activity_checked_ = spent().time;
}

}  // namespace envtune
