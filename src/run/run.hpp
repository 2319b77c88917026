#pragma once

#include <deque>
#include <span>

#include "os/system.hpp"
#include "run/conclusion.hpp"
#include "run/launch.hpp"
#include "run/options.hpp"
#include "run/plan.hpp"

namespace envtune {

/// A part of a run that was made without a break on one machine. A resume begins another, unless it follows
/// at once on the same cards.
struct Segment {
  std::string started;  ///< UTC, as in 2026-01-31T14:05:09Z.
  std::string version;  ///< Of envtune.
  os::Machine machine;
  Inventory devices;
  Settings variables;     ///< The catalogued part of the environment, and no other.
  Settings fingerprints;  ///< Of the other variables under test that are set.
  /// Of the names of all the rest, so that a later catalogue can tell whether one of its new entries was set.
  std::optional<std::vector<std::string>> other_names;
};

/// A judged metric of the baseline, launch by launch.
struct EarlierMetric {
  std::string name;
  std::string unit;
  Better better = Better::lower;
  std::vector<double> values;
  double resolution = 0;
};

/// A result that every launch of the earlier baseline gave.
struct EarlierResult {
  CheckedResult what;
  std::string text;  ///< A digest for a file.
};

struct Winner {
  Variation variation;
  std::vector<MetricVerdict> metrics;  ///< The judged ones.
};

/// What a recheck keeps of the run that it measures again, so that its own file is enough.
struct EarlierRun {
  std::filesystem::path path;
  Segment segment;
  std::filesystem::path directory;
  std::vector<FileDigest> files;
  std::vector<Library> libraries;
  std::vector<std::string> tested;  ///< The names that its settings had.
  std::vector<EarlierMetric> baseline;
  std::vector<EarlierResult> results;
  bool met_requirements = false;  ///< Its baseline did.
  std::vector<Winner> winners;    ///< One for each of the recheck's candidates.
  Settings restored;  ///< Their variables that the caller had otherwise, as its baseline had them.
};

/// What a run file holds. Tables, JSON and pages are functions of this.
struct Run {
  std::filesystem::path path;
  Options options;
  Plan plan;  ///< Where the user gave no settings, it is empty until the trace has chosen them.
  std::optional<TraceSummary> trace;
  std::vector<Segment> segments;  ///< Never empty.
  std::deque<Launch> launches;    ///< A deque, so that strategies may keep pointers into it.
  Notes warnings;
  std::optional<Conclusion> conclusion;  ///< Written when the run is complete.
  std::optional<EarlierRun> earlier;     ///< Of a recheck.

  [[nodiscard]] Seconds elapsed() const { return launches.empty() ? Seconds(0) : launches.back().ended; }

  /// srun or the like, when the work may happen on other hosts.
  [[nodiscard]] const std::optional<std::string>& launcher() const {
    return trace && trace->launcher ? trace->launcher : options.program.launcher;
  }

  [[nodiscard]] const Inventory& baseline_devices() const { return segments.front().devices; }
  /// What that candidate is compared with: in merged shards, the devices of its own shard's machine.
  [[nodiscard]] const Inventory& baseline_devices(const Candidate& candidate) const {
    return segments.at(candidate.first_segment).devices;
  }
  [[nodiscard]] const Inventory& devices_of(const Candidate& candidate) const {
    return candidate.devices ? *candidate.devices : baseline_devices(candidate);
  }
};

/// How one segment's environment departs from another's.
struct BaselineChange {
  Settings settings;                     ///< Applied to the other's, they give this one's.
  std::vector<std::string> undisclosed;  ///< Further names, whose values are known by fingerprint only.

  [[nodiscard]] bool empty() const { return settings.empty() && undisclosed.empty(); }
};

/// One of the shards that a run was merged from.
struct MergedShard {
  std::size_t index = 0;
  std::filesystem::path path;
  bool complete = false;
  std::size_t first_segment = 0;
  Notes warnings;
  BaselineChange environment;  ///< Against the first shard's.
};

/// A run with its answer: the recorded one, or what is known so far.
struct JudgedRun {
  Run run;
  Conclusion conclusion;
  bool complete = false;
  std::vector<MergedShard> shards;
  std::vector<std::size_t> missing_shards;

  [[nodiscard]] std::vector<std::size_t> unfinished_shards() const {
    std::vector<std::size_t> indices;
    for (const auto& shard : shards) {
      if (!shard.complete) indices.push_back(shard.index);
    }
    return indices;
  }

  /// Null unless the run is a recheck.
  [[nodiscard]] const BaselineVerdict* baseline() const {
    const auto* comparison = std::get_if<Comparison>(&conclusion.findings);
    return comparison != nullptr && comparison->baseline ? &*comparison->baseline : nullptr;
  }

  /// Empty unless the run is a comparison.
  [[nodiscard]] std::span<const CandidateVerdict> candidates() const {
    const auto* comparison = std::get_if<Comparison>(&conclusion.findings);
    return comparison != nullptr ? comparison->candidates : std::span<const CandidateVerdict>();
  }
};

}  // namespace envtune
