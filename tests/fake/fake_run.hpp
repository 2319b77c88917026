#pragma once

#include <functional>

#include "strategy/engine.hpp"

namespace envtune::test {

/// What the fake program does in one launch.
struct Behaviour {
  std::string out;
  std::string err;
  int status = 0;
  Seconds takes{1};
  bool suspended = false;
  std::vector<std::string> daemons;
  std::vector<FileDigest> writes;
  std::uint64_t peak_memory = 100 << 20;
  std::optional<std::uint64_t> gpu_memory;
};

/// A whole run in memory: the real planner, engine and journal, on an executor that starts nothing.
class FakeRun : private Executor, private Observer {
 public:
  using Program = std::function<Behaviour(const Environment&)>;

  /// `given` as typed: "A=1 B=2". A time that the program prints as "time: N" is the objective.
  FakeRun(Mode mode, std::string_view given, Program fake_program);

  /// Starts the run or, if `records` holds one, resumes it. An interruption gives what is known so far.
  JudgedRun run();

  [[nodiscard]] Planner planner() const;

  Options options;
  std::optional<EarlierRun> earlier;  ///< Makes it a recheck.
  Environment baseline;
  Inventory devices;
  Program program;
  Program prepare_command;
  Trace trace_seen{.loaded = true};
  std::size_t interrupt_at = SIZE_MAX;  ///< This start, counted from 1, never ends.

  std::string records;
  std::size_t starts = 0;
  std::vector<std::string> warnings;
  std::vector<std::string> remarks;
  std::vector<std::string> progress_lines;

 private:
  Observation observe(const Behaviour& behaviour, std::optional<Seconds> timeout);
  Observation prepare(const Request& request, std::optional<Seconds> timeout) override;
  Observation launch(const Request& request, std::optional<Seconds> timeout) override;
  Inventory observe_activity(const Inventory& known) override { return known; }
  [[nodiscard]] Seconds elapsed() const override { return clock_; }

  [[nodiscard]] bool wants_progress() const override { return true; }
  void progress(const Spent& spent, const Progress& progress) override;
  void warning(const Note& warning) override;
  void remark(const Note& remark) override;

  Seconds clock_{};
};

/// Prints a time of 1, or of 0.5 with FAST set, and a result that WRONG changes. BROKEN makes it fail.
Behaviour typical_program(const Environment& environment);

/// Two NVIDIA cards, as that environment shows them.
Inventory two_cards(const Environment& environment = {});

}  // namespace envtune::test
