#pragma once

#include "catalogue/trials.hpp"
#include "devices/inventory.hpp"
#include "run/note.hpp"
#include "run/variation.hpp"

namespace envtune {

/// What try or sweep measures against the baseline.
struct Candidate {
  Variation variation;
  std::size_t position = 0;          ///< In the whole sweep, of which this run may be a shard.
  std::optional<Inventory> devices;  ///< Only where the settings could change them.
  bool hides_every_gpu = false;      ///< From a program of the user, which would fall back to the CPU.
  Notes cautions;                    ///< Shown with the verdict, whatever it is.
  Notes no_effect_causes;            ///< Shown when it has no effect.
  std::size_t first_segment = 0;     ///< Of its shard, once shards are merged. Never in a file.
};

/// One dimension of tune's search: a variable, or one key within it.
struct Knob {
  Settings choices;  ///< All of one name. Leaving it as it is needs no entry.
  std::string key;
  std::string separator;  ///< Between keys, and between a key and its value.
  std::string assign;
  Notes cautions;  ///< Shown when one of its choices is recommended.
  /// For each choice, how many times likelier than most it is to have an effect. Missing ones are 1. Those
  /// above 1 are tried first.
  std::vector<double> weights;
  std::optional<double> baseline_number;  ///< What the baseline has, if that is known and a number.
};

/// Variables that the program reads and that envtune did not choose, for one reason.
struct LeftOut {
  std::optional<Exclusion> exclusion;
  std::string reason;  ///< In its place, as version 1.0.0 stored it.
  std::vector<std::string> names;
};

/// What the catalogue says of a variable of the run, kept so that a report needs the run file alone.
struct VariableFacts {
  std::string name;
  std::string summary;
  std::string explanation;
  std::vector<std::string> risks;  ///< Each completes "it …".
  std::vector<std::string> sources;
};

/// Each combination of the `shaped_by` variables compiles into a folder of its own, named by `variable`.
struct PrivateCache {
  std::string variable;
  std::vector<std::string> shaped_by;
  bool names_file = false;  ///< `variable` names a file in that folder.
  bool is_keyed = false;    ///< The cache keeps the combinations apart itself, so one folder serves them all.
  /// `variable` is itself under test, so envtune leaves it alone. Launches that set it still need a warm-up.
  bool is_under_test = false;
};

/// What a run measures. It is made once, and never changes.
struct Plan {
  std::vector<Candidate> candidates;        ///< try and sweep.
  std::vector<Knob> knobs;                  ///< tune.
  std::vector<Variation> hiding_every_gpu;  ///< tune and bisect: combinations that are never launched.
  Settings in_force;  ///< tune: what its answer repeats, unless it changes that variable.
  std::vector<LeftOut> left_out;
  std::vector<VariableFacts> variables;
  std::vector<PrivateCache> private_caches;
  std::vector<Settings> hints;  ///< tune: choices of the knobs that may help only together.
};

/// A shared library or a Python package.
struct Library {
  std::string name;
  std::string version;     ///< Empty where its file's name has none.
  std::uint64_t size = 0;  ///< Of that file, to tell two builds apart.

  bool operator==(const Library&) const = default;
};

/// What a run keeps of its traced launch.
struct TraceSummary {
  std::optional<std::string> launcher;  ///< srun or the like, when the program started one.
  std::vector<note::AboutSetting> no_effect_causes;
  std::vector<Library> libraries;
  std::vector<std::string>
      newly_set;  ///< In a recheck: uncatalogued names that it read, and were unset then.
};

}  // namespace envtune
