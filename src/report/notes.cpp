#include "report/notes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/reasons.hpp"
#include "run/baseline_change.hpp"
#include "run/metrics.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

std::string words_for(const note::AboutSetting& it) {
  const auto name = printable(it.setting.name);
  const auto as_written = [&](std::string_view how) {
    return fmt::format("{} is {} as written{}", describe(it.setting), how,
                       it.meant ? fmt::format(" (did you mean {}?)", describe(Setting{name, it.meant})) : "");
  };
  switch (it.fact) {
    using enum note::SettingFact;
    case already_in_force:
      return fmt::format("{} is already {} at the baseline", name,
                         it.setting.value ? "set to that" : "unset");
    case misspelt:
      return fmt::format("{} looks misspelt (did you mean {}?)", name, printable(it.meant.value_or("")));
    case removed:
    case folklore:
      return fmt::format("{} is ignored: no current runtime reads it ({})", name, name_of(it.fact));
    case is_default: return describe(it.setting) + " is already the default";
    case ignored:
    case misread: return as_written(name_of(it.fact));
    case overwritten: return name + " is overwritten by the program, which sets it itself";
    case maybe_overwritten: return name + " may be overwritten by the program, which sets it itself";
    case not_read: return name + " was not seen read by the program";
    case not_read_outside_shell:
      return name + " was not seen read by the program (a shell's own reads cannot be seen)";
    case not_read_by_suite:
      return fmt::format("bench runs on {} here, which does not read {}", printable(it.reader), name);
    case not_exported_by_srun:
      return fmt::format("srun is told not to pass {} on (give it --export=ALL)", name);
    case not_passed_by_mpi:
      return fmt::format("{0} may not pass {1} to other hosts (Open MPI needs -x {1})", printable(it.reader),
                         name);
    case unvouched:
      return fmt::format("Nobody has vouched for {}: --explore found it, and what else it does is unknown.",
                         name);
    case tried_under_timeout: break;
  }
  return fmt::format("{} {}; it is tried under the timeout.", name, describe(Risk::can_hang));
}

std::string words_for(const note::Risky& it) {
  const auto name = printable(it.variable);
  if (it.risk != Risk::changes_numerics) return fmt::format("{} {}.", name, describe(it.risk));
  return name + " changes numerics: floating-point results can move, even where a check passes.";
}

std::string words_for(note::Unchecked it) { return describe(it); }
std::string words_for(const note::Checked& it) { return describe(it); }

std::string words_for(const note::FileVaries& it) {
  return fmt::format("{} could not be checked: the baseline writes it differently each time.",
                     printable(it.path));
}

std::string words_for(note::FewLaunches it) {
  return fmt::format("It was tried in only {}, so a rare failure could have been missed.",
                     count_of(it.launches, "launch", "launches"));
}

std::string words_for(note::CarryOver /*fact*/) {
  return "It seemed to affect the launch after it, as by spoiling a cache. So it was judged on launches that "
         "followed their own kind.";
}

std::string words_for(const note::OneTimeWork& it) {
  return fmt::format(
      "The very first launch took {} and later ones {}, so the program may do its work only once, and then "
      "find its checkpoint or its own cache. Remove that before each launch with --prepare CMD.",
      format_duration(it.first), format_duration(it.later));
}

std::string words_for(const note::JudgedByFigure& it) {
  return fmt::format("The speed{} is read from this line{}: {}",
                     it.name == "speed" ? "" : fmt::format(", {},", printable(it.name)),
                     it.displaces_wall_time ? " (to tune for wall time instead, add --metric wall_time)" : "",
                     printable(it.line));
}

std::string words_for(const note::FigureMissing& it) {
  return fmt::format(
      "It did not print {} as the baseline does, so it may have skipped the work. To go by wall time alone, "
      "add --metric wall_time.",
      printable(it.name));
}

std::string words_for(const note::WallTimeGain& it) {
  return fmt::format(
      "In the search, launches with {} were about {}× faster in wall time, which was not the aim. To tune "
      "for that, add --metric wall_time.",
      describe(it.setting), format_number(it.gain));
}

std::string words_for(const note::MissedRequirement& it) { return describe(it) + '.'; }

std::string words_for(note::BaselineCountsFailures /*fact*/) {
  return "The program reports failures even at the baseline, so what is timed may be its error messages. To "
         "see them, add --show-output.";
}

std::string words_for(note::SharesUnknown /*fact*/) {
  return "The search ended before it could tell which of these settings bring the gain, and some may do "
         "nothing. To find out, give tune just these.";
}

std::string words_for(note::CardShared /*fact*/) {
  return "Another process computed on the program's GPU during a launch. That spoils times, gpu_energy and "
         "gpu_busy.";
}

std::string words_for(note::Listens it) {
  return fmt::format(
      "The program is still running, and listens on port {}. If it is a server, it will never end: press "
      "Ctrl-C, and give it as --serve 'SERVER', with a client after --.",
      it.port);
}

std::string words_for(note::KeepsPrintingRate /*fact*/) {
  return "The program is still running, and keeps printing its speed. If it runs for long, press Ctrl-C and "
         "add --readings 20 or --stop-after 30s, which end each launch early.";
}

std::string words_for(note::StillWaiting it) {
  return fmt::format("Still waiting for {}. --show-output shows what it prints.",
                     it.for_server ? "the server to be ready" : "the program to print its speed");
}

std::string words_for(const note::NoEffect& it) { return words_for(it.cause) + '.'; }

std::string words_for(const note::OtherDevice& it) {
  const auto label = [](const SuiteDevice& device) {
    return printable(device.pci_bus_id.empty() ? device.name
                                               : fmt::format("{} ({})", device.name, device.pci_bus_id));
  };
  return fmt::format("It selects another device: {} instead of {}. The figures compare the two devices.",
                     label(it.used), label(it.usual));
}

std::string words_for(const note::MayHang& it) {
  return fmt::format(
      "It may hang: its last launch had run for {} when --budget ended it, and the baseline takes {}. "
      "Limit each launch with --timeout.",
      format_duration(it.ran_for), format_duration(it.baseline));
}

std::string words_for(const note::UnexplainedIncidents& it) {
  const auto& [failure, change, wall_time, certain] = it.last;
  return fmt::format("{} with these settings went wrong, by chance or for a cause that was not found. {}",
                     it.count == 1 ? "One launch" : fmt::format("{} launches", it.count),
                     change ? "The result changed: " + describe(*change)
                            : "The failure: " + (failure ? describe(*failure) : "it gave no value to judge"));
}

std::string words_for(const note::BaselineRepeated& it) {
  return fmt::format("The program failed with no setting too, and was launched again: {}.",
                     describe(it.failure));
}

std::string words_for(note::CannotConfirm it) {
  return fmt::format(
      "These limits let tune recommend nothing: after the search, it needs {} rounds of two launches to "
      "confirm a gain.",
      it.rounds_needed);
}

std::string words_for(note::HidesLaunchingHostsGpus /*fact*/) {
  return "It hides every GPU of the launching host; the ranks may have lost theirs too.";
}

std::string words_for(note::MemoryAtFloor /*fact*/) {
  return "Linux never counts less peak_host_memory than envtune itself takes, a few MiB. Some launches "
         "were that small, so differences among them cannot be seen.";
}

std::string words_for(note::LaunchSuspended /*fact*/) {
  return "a launch was suspended, which spoils its times, so it is made again.";
}

std::string words_for(const note::DaemonsEnded& it) {
  return fmt::format(
      "The program left {} running. After 2 s without work, which are not timed, that was ended. To keep a "
      "server up for a launch, start it with --prepare.",
      printable(join_words(it.names)));
}

std::string words_for(const note::UnconfirmedFailure& it) {
  return fmt::format(
      "A last launch, with {}, failed: {}. No launch was left to show that the program still works "
      "without, so it is neither blamed nor recommended.",
      describe(it.variation), cause_of(it.failure));
}

std::string words_for(const SuiteWaiver& it) {
  return fmt::format("Workload {} was waived under it: {}", name_of(it.workload), printable(it.reason));
}

std::string words_for(const Reach& it) { return describe(it); }
std::string words_for(const GpuDisturbance& it) { return describe(it); }
std::string words_for(const std::string& stored) { return stored; }

bool may_have_own_cache(const Conclusion& conclusion) {
  if (const auto* tuning = std::get_if<Tuning>(&conclusion.findings))
    return find_note<note::OneTimeWork>(tuning->notes) != nullptr;
  if (const auto* bisection = std::get_if<Bisection>(&conclusion.findings))
    return find_note<note::OneTimeWork>(bisection->notes) != nullptr;
  return std::ranges::any_of(std::get<Comparison>(conclusion.findings).candidates, [](const auto& candidate) {
    return std::holds_alternative<note::OneTimeWork>(candidate.reason);
  });
}

// "Shards 1/4 and 3/4 are": as --shard takes them.
std::string shards_are(const std::vector<std::size_t>& indices, std::size_t count) {
  std::vector<std::string> names;
  names.reserve(indices.size());
  for (const auto index : indices) names.push_back(fmt::format("{}/{}", index, count));
  return names.size() == 1 ? fmt::format("Shard {} is", names.front())
                           : fmt::format("Shards {} are", join_words(names));
}

/// Those that tune searched, and that its answer has at the baseline's value.
Settings parameters_left_alone(const JudgedRun& judged) {
  const auto* tuning = std::get_if<Tuning>(&judged.conclusion.findings);
  if (tuning == nullptr || tuning->best.empty()) return {};
  auto parameters = judged.run.options.program.parameters;
  std::erase_if(parameters, [&](const Setting& parameter) {
    const auto is_changed = [&](const KeptSetting& kept) { return kept.setting.name == parameter.name; };
    return !has_name(judged.run.options.given, parameter.name) ||
           std::ranges::any_of(tuning->best, is_changed);
  });
  return parameters;
}

}  // namespace

std::string describe(const Note& note) {
  return std::visit([](const auto& facts) { return words_for(facts); }, note);
}

std::vector<std::string> describe(const Notes& notes) {
  std::vector<std::string> sentences;
  for (const auto& note : notes) sentences.push_back(describe(note));
  return sentences;
}

std::string reason_of(const LeftOut& group) {
  return group.exclusion ? std::string(describe(*group.exclusion)) : group.reason;
}

std::vector<std::string> warnings_of(const JudgedRun& judged) {
  const auto& run = judged.run;
  auto warnings = describe(run.warnings);
  for (const auto& shard : judged.shards) {
    const auto& segment = run.segments.at(shard.first_segment);
    const auto name = fmt::format("Shard {} on {}", shard.index, printable(segment.machine.host));
    for (const auto& warning : shard.warnings)
      warnings.push_back(fmt::format("{}: {}", name, describe(warning)));
    const auto differs = [&](std::string_view what, const std::string& how) {
      warnings.push_back(
          fmt::format("{} had {} than the first shard, and its gains hold for its own: {}", name, what, how));
    };
    if (const auto difference = hardware_difference(run.baseline_devices(), segment.devices))
      differs("other hardware", *difference);
    if (!shard.environment.empty()) differs("another environment", describe(shard.environment));
  }
  return warnings;
}

std::vector<std::string> run_remarks(const JudgedRun& judged) {
  const auto& run = judged.run;
  auto remarks = warnings_of(judged);
  if (const auto* chooser = figure_chooser(run.launches))
    std::ranges::move(describe(notes_on_figures(run.options, *chooser)), std::back_inserter(remarks));
  if (const auto kept = parameters_left_alone(judged); !kept.empty())
    remarks.push_back(
        fmt::format("The answer keeps {}: no other value was shown to be better.", describe(kept)));
  if (const auto& launcher = run.launcher()) {
    remarks.push_back(fmt::format(
        "The device table, CPU time and memory describe the launching host ({}), not the hosts where {} "
        "ran the program.",
        printable(run.segments.front().machine.host), printable(*launcher)));
  }
  for (const auto& cache : run.plan.private_caches) {
    if (may_have_own_cache(judged.conclusion)) break;
    if (cache.is_under_test) continue;
    remarks.push_back(fmt::format("The baseline and each value of {} had a private compile cache ({}).",
                                  printable(join_words(cache.shaped_by)), printable(cache.variable)));
  }
  for (std::size_t i = 1; i < run.segments.size(); ++i) {
    const bool begins_shard = std::ranges::count(judged.shards, i, &MergedShard::first_segment) > 0;
    if (begins_shard) continue;
    const auto& [before, after] = std::tie(run.segments[i - 1], run.segments[i]);
    remarks.push_back(fmt::format(
        "It was resumed at {} on {}{}.", printable(after.started), printable(after.machine.host),
        same_cards(before.devices, after.devices) ? "" : ", with another card of the same model"));
  }
  return remarks;
}

std::vector<std::string> shard_remarks(const JudgedRun& judged) {
  std::vector<std::string> remarks;
  const auto& options = judged.run.options;
  if (const auto& missing = judged.missing_shards; !missing.empty()) {
    const auto total = options.given.size();
    remarks.push_back(fmt::format(
        "{} missing, and with {} {} of the sweep's {} settings.", shards_are(missing, options.shard->count),
        missing.size() == 1 ? "it" : "them", total - judged.run.plan.candidates.size(), total));
  }
  if (const auto unfinished = judged.unfinished_shards(); !unfinished.empty()) {
    remarks.push_back(shards_are(unfinished, options.shard->count) +
                      " unfinished; 'envtune resume FILE' carries on with a shard.");
  }
  return remarks;
}

}  // namespace envtune
