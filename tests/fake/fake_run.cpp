#include "fake/fake_run.hpp"

#include <fmt/format.h>

#include "devices/inventory_json.hpp"
#include "devices/masks/masks.hpp"
#include "execute/meters.hpp"
#include "report/notes.hpp"
#include "report/run_text.hpp"
#include "strategy/replay.hpp"
#include "support/built_in.hpp"
#include "text/strings.hpp"

namespace envtune::test {

FakeRun::FakeRun(Mode mode, std::string_view given, Program fake_program) : program(std::move(fake_program)) {
  options.mode = mode;
  options.program.words = {"./program"};
  options.objective = Objective{"time", R"(time: (\S+))"};
  for (const auto word : split(given, ' ')) {
    if (!word.empty()) options.given.push_back(parse_setting(word));
  }
}

Planner FakeRun::planner() const { return {options, built_in(), baseline, devices, predict}; }

JudgedRun FakeRun::run() {
  const auto write = [this](std::string_view record) { records += record; };
  const auto start = [&] {
    Run run{
        .path = std::filesystem::absolute("/run"), .options = options, .segments = {{.devices = devices}}};
    run.earlier = earlier;
    run.plan = earlier ? planner().plan_for(earlier->winners) : planner().plan_given();
    return Journal::start(std::move(run), write);
  };
  auto journal = records.empty() ? start() : Journal(parse_journal(records, "/run"), write);
  clock_ = Seconds(0);
  try {
    Engine engine(journal, *this, *this);
    auto own_planner = planner();
    engine.trace(own_planner);
    engine.complete();
  } catch (const Interrupted&) {
    interrupt_at = SIZE_MAX;
  }
  return judge(std::move(journal).release());
}

Observation FakeRun::observe(const Behaviour& behaviour, std::optional<Seconds> timeout) {
  OutputPatterns patterns;
  if (options.objective && options.objective->pattern)
    patterns.objective.emplace(*options.objective->pattern);
  if (options.check.pattern) patterns.check.emplace(*options.check.pattern);
  OutputReader reader(patterns);
  reader.feed(os::Stream::out, behaviour.out);
  reader.feed(os::Stream::err, behaviour.err);
  const bool timed_out = timeout && behaviour.takes > *timeout;
  const os::Exit exit{.kind = timed_out ? os::Exit::Kind::timed_out : os::Exit::Kind::exited,
                      .code = behaviour.status,
                      .wall_time = timed_out ? *timeout : behaviour.takes,
                      .cpu_time = behaviour.takes / 2,
                      .peak_memory = behaviour.peak_memory,
                      .suspended = behaviour.suspended,
                      .daemons = behaviour.daemons};
  clock_ += exit.wall_time;
  return {exit, std::move(reader).finish(), read_meters({exit, {behaviour.gpu_memory}}), std::nullopt,
          behaviour.writes};
}

Observation FakeRun::prepare(const Request& request, std::optional<Seconds> timeout) {
  return observe(prepare_command(baseline.with(request.variation.settings)), timeout);
}

Observation FakeRun::launch(const Request& request, std::optional<Seconds> timeout) {
  if (++starts == interrupt_at) throw Interrupted(130);
  // A fake program finds a parameter among its variables, under the name with its braces.
  auto observation =
      observe(program(baseline.with(options.program.parameters).with(request.variation.settings)), timeout);
  if (request.phase == Phase::trace) observation.trace = trace_seen;
  return observation;
}

void FakeRun::progress(const Spent& /*spent*/, const Progress& progress) {
  progress_lines.push_back(describe(progress));
}

void FakeRun::warning(const Note& warning) { warnings.push_back(describe(warning)); }

void FakeRun::remark(const Note& remark) { remarks.push_back(describe(remark)); }

Behaviour typical_program(const Environment& environment) {
  if (environment.has("BROKEN")) return {.err = "out of memory\n", .status = 3};
  return {fmt::format("loss: {}\ntime: {}\n", environment.has("WRONG") ? "0.950" : "0.693",
                      environment.has("FAST") ? "0.50000" : "1.00000")};
}

Inventory two_cards(const Environment& environment) {
  return predict(parse_inventory(R"([{"name": "Card A", "vendor": "nvidia", "kind": "discrete"},
                                     {"name": "Card B", "vendor": "nvidia", "kind": "discrete"}])",
                                 "test"),
                 environment);
}

}  // namespace envtune::test
