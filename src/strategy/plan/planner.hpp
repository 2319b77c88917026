#pragma once

#include "errors.hpp"
#include "run/run.hpp"
#include "strategy/plan/device_effects.hpp"
#include "trace/trace.hpp"

namespace envtune {

/// The first launches showed that the run cannot be made as asked, so its file holds nothing worth keeping.
struct NothingToMeasure : UsageError {
  using UsageError::UsageError;
};

/// Decides what a run measures, and what is known of that beforehand.
class Planner {
 public:
  /// The references must outlive it.
  Planner(const Options& options, const Catalogue& catalogue, const Environment& baseline,
          const Inventory& devices, DeviceEffects::Observe observe);

  /// From the settings that the user gave. Empty if there are none.
  [[nodiscard]] Plan plan_given();

  /// For a recheck.
  [[nodiscard]] Plan plan_for(const std::vector<Winner>& winners);

  /// Whether the first launch is traced: to choose the settings, or to explain those that have no effect.
  [[nodiscard]] bool needs_trace() const;

  /// From what the program was seen to read. Throws NothingToMeasure.
  [[nodiscard]] Plan plan_from(const std::optional<Trace>& trace);

  [[nodiscard]] TraceSummary summarise(const std::optional<Trace>& trace, const Plan& plan) const;

  /// The uncatalogued variables that the launch read, and that are set now but were not `then`.
  [[nodiscard]] std::vector<std::string> newly_set(const Trace& trace, const Segment& then) const;

  /// What the user should hear before any launch is spent. Like the planning, it throws UsageError for a plan
  /// that reaches outside a scheduler's allocation, which may have changed since the plan was made.
  [[nodiscard]] Notes warnings(const Plan& plan);

 private:
  [[nodiscard]] std::vector<Candidate> candidates_for(const std::vector<Settings>& all);
  [[nodiscard]] Candidate candidate_for(const Settings& settings);
  [[nodiscard]] Plan for_search(Plan plan);
  void add_device_effects(Plan& plan);
  [[nodiscard]] Plan with_facts(Plan plan) const;

  const Options& options_;
  const Catalogue& catalogue_;
  const Environment& baseline_;
  const Inventory& devices_;
  DeviceEffects device_effects_;
};

}  // namespace envtune
