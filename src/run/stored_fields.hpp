#pragma once

#include "devices/inventory_json.hpp"
#include "run/run.hpp"
#include "text/json_binder.hpp"

// The fields of a run file. Each is stored under its member's name, or the one that json_key gives it. A
// released key is never renamed or given another meaning; tests/run/records_test.cpp checks that.

#define STORED(Type, ...) BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__))

/// For an alternative of a variant, which is stored with its tag.
#define STORED_AS(tag, Type, ...) \
  STORED(Type, __VA_ARGS__)       \
  constexpr std::string_view json_tag(const Type* /*alternative*/) { return tag; }

#define STORED_UNDER(key, Type, member)                                               \
  constexpr std::string_view json_key(const Type* /*owner*/, std::string_view name) { \
    return name == #member ? (key) : name;                                            \
  }

namespace envtune::os {
STORED(Machine, host, system, processor, cores, memory)
}

namespace envtune::cause {
STORED_AS("program-ended", ProgramEnded, how, status)
STORED_AS("prepare-ended", PrepareEnded, how)
STORED_AS("server-ended", ServerEnded, how, was_ready)
STORED_AS("never-ready", NeverReady, waited, address, last_status, text)
STORED_AS("too-few-readings", TooFewReadings, waited, objective, readings)
STORED_AS("no-gpu-meter", NoGpuMeter, metric)
STORED_AS("unfit-requirement", UnfitRequirement, requirement, unit)
STORED_AS("no-device", NoDevice, detail)
STORED_AS("hides-every-gpu", HidesEveryGpu, )
STORED_AS("no-match", NoMatch, pattern, is_check)
STORED_AS("not-a-number", NotANumber, pattern, captured)
STORED_AS("bad-metric-line", BadMetricLine, problem)
STORED_AS("metric-missing", MetricMissing, metric, present, figures)
STORED_AS("figure-missing", FigureMissing, name)
STORED_AS("file-not-written", FileNotWritten, path)
STORED_AS("waived", Waived, metric, reason)
STORED_AS("not-positive", NotPositive, metric, value)
STORED_AS("unit-changed", UnitChanged, metric, unit, baseline_unit)
}  // namespace envtune::cause

namespace envtune::change {
STORED_AS("other-status", OtherStatus, status, baseline)
STORED_AS("left-daemons", LeftDaemons, names)
STORED_AS("quit-early", QuitEarly, )
STORED_AS("other-file", OtherFile, path, was_written)
}  // namespace envtune::change

namespace envtune::note {
STORED_AS("about-setting", AboutSetting, fact, setting, meant, reader)
STORED_AS("risky", Risky, variable, risk)
STORED_AS("hides-launching-hosts-gpus", HidesLaunchingHostsGpus, )
STORED_AS("unchecked", Unchecked, cause)
STORED_AS("checked", Checked, results)
STORED_AS("file-varies", FileVaries, path)
STORED_AS("carry-over", CarryOver, )
STORED_AS("one-time-work", OneTimeWork, first, later)
STORED_AS("judged-by-figure", JudgedByFigure, name, line, displaces_wall_time)
STORED_AS("figure-missing", FigureMissing, name)
STORED_AS("wall-time-gain", WallTimeGain, setting, gain)
STORED_AS("no-effect", NoEffect, cause)
STORED_AS("card-shared", CardShared, )
STORED_AS("baseline-counts-failures", BaselineCountsFailures, )
STORED_AS("shares-unknown", SharesUnknown, )
STORED_AS("listens", Listens, port)
STORED_AS("keeps-printing-rate", KeepsPrintingRate, )
STORED_AS("still-waiting", StillWaiting, for_server)
STORED_AS("missed-requirement", MissedRequirement, requirement, value, unit, baseline, by_baseline)
STORED_AS("other-device", OtherDevice, used, usual)
STORED_AS("may-hang", MayHang, ran_for, baseline)
STORED_AS("unexplained-incidents", UnexplainedIncidents, count, last)
STORED_AS("baseline-repeated", BaselineRepeated, failure)
STORED_AS("memory-at-floor", MemoryAtFloor, )
STORED_AS("cannot-confirm", CannotConfirm, rounds_needed)
STORED_AS("few-launches", FewLaunches, launches)
STORED_AS("launch-suspended", LaunchSuspended, )
STORED_AS("daemons-ended", DaemonsEnded, names)
STORED_AS("unconfirmed-failure", UnconfirmedFailure, variation, failure)
}  // namespace envtune::note

namespace envtune {

STORED(Setting, name, value)
STORED(SuiteChoice, argv, api, runtime, device, reason)
STORED(FileDigest, path, digest)
STORED(Server, command, ready_url, ready_text)
STORED(EarlyEnd, readings, after)
STORED(Requirement, text, metric, is_upper_limit, limit, unit)
STORED(Program, words, directory, suite, prepare, input, launcher, ok_exit, set_for_repeats, files,
       parameters, server, early_end)
STORED(Objective, name, pattern, better)
STORED(CheckRule, enabled, pattern, tolerance, files)
STORED(Limits, warmup, min_runs, max_runs, max_launches, budget, timeout, default_budget, seeks_rare_failures)
STORED(Shard, index, count)
STORED(OutputOptions, show_output, html, save, fail_if, emit)
STORED(SideSources, good, bad, parts)
STORED(Options, mode, invocation, program, objective, reduce, requirements, check, limits, margin, max_loss,
       seed, shard, output, given, sides, baseline, left_in_file, adds_traced_settings, earlier_answer,
       allow_numerics, explore, ignore_masks, catalogues)
STORED_UNDER("delivery", Options, output)
STORED(Segment, started, version, machine, devices, variables, fingerprints, other_names)

STORED(Candidate, variation, position, devices, hides_every_gpu, cautions, no_effect_causes)
constexpr std::string_view json_key(const Candidate* /*owner*/, std::string_view name) {
  return name == "variation" ? "settings" : name == "no_effect_causes" ? "excuses" : name;
}
STORED(Knob, choices, key, separator, assign, cautions, weights, baseline_number)
STORED(LeftOut, exclusion, reason, names)
STORED(VariableFacts, name, summary, explanation, risks, sources)
STORED(PrivateCache, variable, shaped_by, names_file, is_keyed, is_under_test)
STORED(Plan, candidates, knobs, hiding_every_gpu, in_force, left_out, variables, private_caches, hints)
STORED(Library, name, version, size)
STORED(TraceSummary, launcher, no_effect_causes, libraries, newly_set)

STORED(Request, phase, round, candidate, variation, cutoff, choices)
STORED_UNDER("settings", Request, variation)
STORED(MeterReading, name, unit, value, resolution)
STORED(ReportedMetric, name, value, printed, unit, better, result, resolution, comma, source)
STORED(Unit, text, kind, item, scale)
STORED(Readings, unit)
STORED(Figure, id, name, better, readings, line, standing)
STORED(FigureChoice, chosen, ids, required)
STORED(ResultValue, ordinal, step, printed)
STORED(PrintedResult, id, name, values)
STORED(Sign, kind, wording)
STORED(PrintedCount, id, count)
STORED(StepCounter, id, name, first, reached, longest_stride, total)
STORED(ClosingLine, wording, says_done)
STORED(StreamEnd, lines, wordings, closing)
STORED(LogSummary, results, signs, failure_counts, work_counts, counters, out, err)
STORED_AS("log-departure", LogDeparture, kind, line, counter, expected, actual)
STORED(CheckedResult, kind, name, could_miss)
STORED_AS("difference", Difference, expected, actual, tolerance)
STORED(Launch, segment, ended, failure, wall_time, ended_early, exit_status, daemons, metrics, figure_choice,
       files, checked_text, early_checks, output_digest, output_is_blank, log, log_difference,
       equivalent_digest, output_difference, output_is_comparable, device, waivers)
STORED_UNDER("sitting", Launch, segment)

STORED_AS("failure", Failure, kind, cause, last_lines, cut_short, printed_nothing, server_lines)
STORED_AS("result-change", ResultChange, largest, changed, compared, metric)
STORED_AS("incident", Incident, failure, change, wall_time, certain)
STORED_AS("no-single-incident", NoSingleIncident, )
STORED_AS("by-metrics", ByMetrics, margin, too_few_digits, no_effect_causes)
STORED_AS("search-end", SearchEnd, kind, best, margin, change)
STORED_AS("reach", Reach, devices, masks)
STORED_AS("gpu-disturbance", GpuDisturbance, device, processes, throttles)
constexpr std::string_view json_tag(const SuiteWaiver* /*alternative*/) { return "waiver"; }

STORED(Gain, typical, low, high)
STORED(LossVerdict, kind, more_runs, mean_gain)
STORED(MetricVerdict, name, unit, better, baseline, value, gain, verdict, slow_launches, slow_at_baseline,
       more_runs, mean_gain, loss)
STORED(ChangedResult, what, difference)
STORED(BaselineVerdict, launches, metrics, missed, changed_result)
STORED(EarlierResult, what, text)
STORED(EarlierMetric, name, unit, better, values, resolution)
STORED(Winner, variation, metrics)
STORED_UNDER("settings", Winner, variation)
STORED(EarlierRun, path, segment, directory, files, libraries, tested, baseline, results, met_requirements,
       winners, restored)
STORED_UNDER("sitting", EarlierRun, segment)
STORED(CandidateVerdict, variation, verdict, reason, rounds, checked, failure, metrics, notes)
STORED_UNDER("settings", CandidateVerdict, variation)
STORED(KeptSetting, setting, share)
STORED(TuningStep, launches, gain)
STORED(Estimate, variation, gain)
STORED(Culprit, variation, reason, verdict)
STORED_UNDER("settings", Culprit, variation)
STORED(Tuning, best, unconfirmed, settled, rounds, objective, reason, checked, culprits, progress, notes,
       metrics)
STORED(MixtureTally, launches, with_symptom, value, failure)
STORED(BlamedVariable, bad, good, reading, meant, file, line, fix)
STORED(FoundCause, variables, tally)
STORED(Bisection, end, symptom, sign, metrics, causes, suspects, good, bad, rest, notes)

template <>
struct JsonForm<Variation> {
  static Json write(const Variation& variation) { return encode(variation.settings); }
  static Variation read(const Json& json) { return {decode<Settings>(json)}; }
};

template <>
struct JsonForm<Inventory> {
  static Json write(const Inventory& inventory) { return inventory_json(inventory); }
  static Inventory read(const Json& json) { return inventory_from_json(json); }
};

}  // namespace envtune
