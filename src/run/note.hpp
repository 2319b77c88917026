#pragma once

#include <algorithm>

#include "catalogue/grammar.hpp"
#include "devices/comparison.hpp"
#include "environment/setting.hpp"
#include "readout/departure.hpp"
#include "readout/result_text.hpp"
#include "run/failure.hpp"
#include "run/variation.hpp"
#include "suite/events.hpp"
#include "text/quantity.hpp"

namespace envtune {

/// What a candidate did that the baseline does not. report/reasons.cpp puts each into words.
namespace change {

struct OtherStatus {
  int status = 0;
  int baseline = 0;
};
struct LeftDaemons {
  std::vector<std::string> names;
};

/// It exited by itself before the point at which the baseline has to be ended.
struct QuitEarly {};
struct OtherFile {
  std::string path;
  bool was_written = true;
};

}  // namespace change

using Departure = std::variant<std::string, Difference, change::OtherStatus, change::LeftDaemons,
                               change::QuitEarly, change::OtherFile, LogDeparture>;

/// How a candidate's result departs from the baseline's.
struct ResultChange {
  Departure largest;
  std::size_t changed = 1;  ///< In this many of the `compared` launches.
  std::size_t compared = 1;
  std::optional<std::string> metric;  ///< When it is a labelled number, or the result of a reported metric.
};

/// A result that is compared with the baseline's.
struct CheckedResult {
  enum class Kind { output, captured, reported, number, file, named_file };

  Kind kind = Kind::output;
  std::string name;                  ///< Of the metric, the number or the file.
  std::optional<double> could_miss;  ///< Where it varies: the largest relative change that the rounds allow.

  [[nodiscard]] bool is_named_by_user() const { return kind == Kind::captured || kind == Kind::named_file; }
  [[nodiscard]] bool is_file() const { return kind == Kind::file || kind == Kind::named_file; }
};
constexpr auto names_of(CheckedResult::Kind /*tag*/) {
  return std::array{"output", "captured", "reported", "number", "file", "named-file"};
}

/// A launch of tune that went wrong. It has a failure or a change, unless it just gave no value to judge.
struct Incident {
  std::optional<Failure> failure;
  std::optional<ResultChange> change;
  Seconds wall_time{};
  bool certain = false;  ///< That the settings that it is held against are the cause.
};

/// What a reader should know beside the figures. report/notes.cpp puts each into words.
namespace note {

enum class SettingFact {
  already_in_force,
  misspelt,
  removed,
  folklore,
  is_default,
  ignored,
  misread,
  overwritten,
  maybe_overwritten,
  not_read,
  not_read_outside_shell,
  not_read_by_suite,
  not_exported_by_srun,
  not_passed_by_mpi,
  unvouched,
  tried_under_timeout
};
constexpr auto names_of(SettingFact /*tag*/) {
  return std::array{"already-in-force",
                    "misspelt",
                    "removed",
                    "folklore",
                    "is-default",
                    "ignored",
                    "misread",
                    "overwritten",
                    "maybe-overwritten",
                    "not-read",
                    "not-read-outside-shell",
                    "not-read-by-suite",
                    "not-exported-by-srun",
                    "not-passed-by-mpi",
                    "unvouched",
                    "tried-under-timeout"};
}

struct AboutSetting {
  SettingFact fact{};
  Setting setting;                   ///< Without its value, where that does not matter.
  std::optional<std::string> meant;  ///< The name or the value that was probably meant.
  std::string reader;                ///< The API or the launcher that the fact is about.
};
struct Risky {
  std::string variable;
  Risk risk{};
};
struct HidesLaunchingHostsGpus {};
enum class UncheckedCause {
  turned_off,
  too_few_baselines,
  result_varies,
  output_varies,
  prints_none,
  ended_early
};
constexpr auto names_of(UncheckedCause /*tag*/) {
  return std::array{"turned-off",    "too-few-baselines", "result-varies",
                    "output-varies", "prints-none",       "ended-early"};
}
struct Unchecked {
  UncheckedCause cause{};
};
struct Checked {
  std::vector<CheckedResult> results;
};
struct FileVaries {
  std::string path;
};
struct FewLaunches {
  std::size_t launches = 0;  ///< That worked, of what is recommended.
};
struct CarryOver {};
/// The program seems to have done its work in the first launch alone.
struct OneTimeWork {
  Seconds first{};
  Seconds later{};
};
struct JudgedByFigure {
  std::string name;
  std::string line;
  bool displaces_wall_time = false;  ///< By default, and not at the user's wish.
};
struct FigureMissing {
  std::string name;
};
/// A setting that shortens the launch, and does nothing for the figure that tune goes by.
struct WallTimeGain {
  Setting setting;
  double gain = 1;
};
struct NoEffect {
  AboutSetting cause;
};
struct CardShared {};
struct BaselineCountsFailures {};
/// The confirmed gain is far more than the search expected, so its model cannot say which setting brings it.
struct SharesUnknown {};
/// The first launch goes on, and does what a server or a long job does.
struct Listens {
  int port = 0;
};
struct KeepsPrintingRate {};
struct StillWaiting {
  bool for_server = false;  ///< Else for the objective.
};
struct MissedRequirement {
  std::string requirement;
  double value = 0;
  std::string unit;
  std::optional<double> baseline;  ///< Where the limit is a share of it.
  bool by_baseline = false;
};
struct OtherDevice {
  SuiteDevice used;
  SuiteDevice usual;
};
struct MayHang {
  Seconds ran_for{};  ///< When the budget ended it.
  Seconds baseline{};
};
struct UnexplainedIncidents {
  std::size_t count = 1;
  Incident last;
};
struct BaselineRepeated {
  Failure failure;
};
struct MemoryAtFloor {};
struct CannotConfirm {
  std::size_t rounds_needed = 0;
};
struct LaunchSuspended {};
struct DaemonsEnded {
  std::vector<std::string> names;
};
/// The run ended before a later launch could show that the program still worked.
struct UnconfirmedFailure {
  Variation variation;
  Failure failure;
};

}  // namespace note

using Note =
    std::variant<std::string, note::AboutSetting, note::Risky, note::HidesLaunchingHostsGpus, note::Unchecked,
                 note::OtherDevice, note::MayHang, note::UnexplainedIncidents, note::BaselineRepeated,
                 note::MemoryAtFloor, note::CannotConfirm, note::LaunchSuspended, note::DaemonsEnded,
                 note::UnconfirmedFailure, note::Checked, note::FileVaries, note::FewLaunches,
                 note::CarryOver, note::OneTimeWork, note::JudgedByFigure, note::FigureMissing,
                 note::WallTimeGain, note::NoEffect, note::CardShared, note::Listens, note::KeepsPrintingRate,
                 note::StillWaiting, note::MissedRequirement, note::BaselineCountsFailures,
                 note::SharesUnknown, Reach, GpuDisturbance, SuiteWaiver>;
using Notes = std::vector<Note>;

/// The first note of that kind, or null.
template <class Fact>
const Fact* find_note(const Notes& notes) {
  const auto found =
      std::ranges::find_if(notes, [](const Note& note) { return std::holds_alternative<Fact>(note); });
  return found == notes.end() ? nullptr : &std::get<Fact>(*found);
}

inline bool has_risk(const Notes& notes, Risk risk) {
  return std::ranges::any_of(notes, [&](const Note& note) {
    const auto* risky = std::get_if<note::Risky>(&note);
    return risky != nullptr && risky->risk == risk;
  });
}

/// Appends `note` unless one with the same facts is there, and returns whether it did.
bool add_note(Notes& notes, Note note);

}  // namespace envtune
