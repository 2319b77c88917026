#pragma once

#include <cstdint>
#include <filesystem>

#include "environment/emit.hpp"
#include "environment/shell.hpp"
#include "readout/readings.hpp"
#include "run/verdict.hpp"
#include "suite/suite.hpp"
#include "text/metric_line.hpp"
#include "text/quantity.hpp"

namespace envtune {

enum class Mode { try_settings, sweep, tune, bisect };
constexpr auto names_of(Mode /*tag*/) { return std::array{"try", "sweep", "tune", "bisect"}; }

/// Of a file that a launch left empty.
constexpr std::string_view digest_of_nothing = "empty";

struct FileDigest {
  std::filesystem::path path;
  std::string digest;
};

/// A shell command that is started for each launch, and of which the program is a client.
struct Server {
  std::string command;
  std::optional<std::string> ready_url;
  std::optional<std::string> ready_text;

  bool operator==(const Server&) const = default;
};

/// When a program that would go on for hours is ended. The first that is reached counts.
struct EarlyEnd {
  std::optional<std::size_t> readings;  ///< Of the objective.
  std::optional<Seconds> after;         ///< Its first reading.

  bool operator==(const EarlyEnd&) const = default;
};

/// What is launched, and how.
struct Program {
  std::vector<std::string> words;  ///< As typed after "--".
  std::filesystem::path directory;
  std::optional<SuiteChoice> suite;  ///< When the words name the built-in suite.
  std::optional<std::string> prepare;
  std::optional<std::filesystem::path> input;
  std::optional<std::string> launcher;  ///< srun or the like, when the words name one.
  std::vector<int> ok_exit;             ///< Statuses besides 0 that are a normal end.
  Settings set_for_repeats;             ///< Once a launch has worked, so that later ones do no harm.
  std::vector<FileDigest> files;        ///< Its code and input, to notice an edit before a resume.
  Settings parameters;                  ///< The baseline's value of each.
  std::optional<Server> server;
  std::optional<EarlyEnd> early_end;

  /// Those of `settings`, and the baseline's for the rest.
  [[nodiscard]] Settings parameters_with(const Settings& settings) const {
    auto values = parameters_among(settings);
    values.insert(values.end(), parameters.begin(), parameters.end());
    return values;
  }
};

/// As an objective's name, the headline figure.
constexpr std::string_view headline_metric = "auto";

/// The one metric that is judged.
struct Objective {
  std::string name;
  std::optional<std::string> pattern;  ///< Without one, `name` is that of a metric, or describes a figure.
  Better better = Better::lower;       ///< Of the pattern's number.

  bool operator==(const Objective&) const = default;
};

/// A limit on a metric, such as peak_gpu_memory<=20GiB.
struct Requirement {
  std::string text;  ///< As typed.
  std::string metric;
  bool is_upper_limit = true;
  double limit = 0;
  std::string
      unit;  ///< Empty for the metric's own. "%" is a share of the baseline, unless the metric is in %.

  bool operator==(const Requirement&) const = default;
};

struct CheckRule {
  bool enabled = true;
  std::optional<std::string> pattern;
  double tolerance = 0;                      ///< Relative.
  std::vector<std::filesystem::path> files;  ///< From --check-file.

  [[nodiscard]] bool names_result() const { return pattern || !files.empty(); }

  bool operator==(const CheckRule&) const = default;
};

struct Limits {
  std::size_t warmup = 1;
  std::size_t min_runs = 1;
  std::optional<std::size_t> max_runs;
  std::optional<std::size_t> max_launches;
  std::optional<Seconds> budget;
  std::optional<Seconds> timeout;
  bool default_budget = true;        ///< The user set no limit for the whole run.
  bool seeks_rare_failures = false;  ///< The user left the number of runs to envtune, so a winner gets more.

  bool operator==(const Limits&) const = default;
};

struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  bool operator==(const Shard&) const = default;
};

/// Where bisect's two environments come from. A side without a file is derived from the caller's. For
/// compare, the old file is the good side.
struct SideSources {
  std::vector<std::filesystem::path> good;
  std::vector<std::filesystem::path> bad;
  std::vector<std::string> parts;  ///< One for both sides, or the good side's and then the bad side's.
};

/// What happens with the result. It is stored so that `resume` ends as the run would have.
struct OutputOptions {
  bool show_output = false;
  std::optional<std::filesystem::path> html;
  std::optional<std::filesystem::path> save;
  std::vector<Verdict> fail_if;
  EmitForm emit = EmitForm::sh;
};

/// What the user asked for.
struct Options {
  Mode mode = Mode::try_settings;
  std::vector<std::string> invocation;  ///< The words after "envtune".
  Program program;
  std::optional<Objective> objective;
  Reduce reduce = Reduce::last;
  std::vector<Requirement> requirements;
  CheckRule check;
  Limits limits;
  double margin = 0.01;            ///< As a fraction.
  std::optional<double> max_loss;  ///< Likewise.
  std::uint64_t seed = 0;
  std::optional<Shard> shard;
  OutputOptions output;
  /// Every alternative that the user named, each once and with credentials hidden. For bisect, what turns the
  /// good side, which is the baseline, into the bad one.
  Settings given;
  SideSources sides;
  Settings baseline;  ///< compare and recheck: what the baseline has in place of the caller's values.
  std::vector<std::string>
      left_in_file;                   ///< Its further variables, whose values only compare's old file holds.
  bool adds_traced_settings = false;  ///< To parameters, which are then all that was given.
  Settings earlier_answer;            ///< What the --save file holds and is in force.
  bool allow_numerics = false;
  bool explore = false;  ///< Also switches that the catalogue does not describe.
  bool ignore_masks = false;
  std::vector<std::filesystem::path> catalogues;

  [[nodiscard]] bool trace_chooses() const {
    return (mode == Mode::sweep || mode == Mode::tune) && (given.empty() || adds_traced_settings);
  }

  /// The one that was typed: a run of compare or recheck has the mode of try.
  [[nodiscard]] std::string_view command() const {
    return invocation.empty() ? name_of(mode) : std::string_view(invocation.front());
  }

  /// Of compare, and of its rechecks.
  [[nodiscard]] bool compares_files() const { return mode == Mode::try_settings && !sides.good.empty(); }

  /// What two runs must share for their launches to be compared, besides the settings and the command.
  [[nodiscard]] auto way_of_launching() const {
    return std::tie(program.parameters, program.server, program.early_end);
  }
};

}  // namespace envtune
