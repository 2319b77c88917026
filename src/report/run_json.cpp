#include "report/run_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "devices/inventory_json.hpp"
#include "environment/credentials.hpp"
#include "report/bisection_words.hpp"
#include "report/gate_words.hpp"
#include "report/notes.hpp"
#include "report/phrases.hpp"
#include "report/reasons.hpp"
#include "report/recheck_words.hpp"
#include "report/summary.hpp"
#include "text/json.hpp"

namespace envtune {
namespace {

// Values are always strings here, as scripts expect; the run file has the exact bytes.
Json plain_settings_json(const Settings& settings) {
  auto json = Json::object();
  for (const auto& [name, value] : variables_among(settings)) json[name] = value;
  return json;
}

Json params_json(const Settings& settings) {
  auto json = Json::object();
  for (const auto& parameter : parameters_among(settings)) json[parameter.bare_name()] = parameter.value;
  return json;
}

Json interval_json(const std::optional<Gain>& gain) {
  return gain ? Json::array({gain->low, gain->high}) : Json::array({nullptr, nullptr});
}

Json metric_json(const MetricVerdict& metric) {
  return {{"name", metric.name},
          {"unit", metric.unit},
          {"better", metric.better},
          {"baseline", metric.baseline},
          {"value", metric.value},
          {"gain", metric.gain ? Json(metric.gain->typical) : Json()},
          {"interval", interval_json(metric.gain)},
          {"verdict", metric.verdict},
          {"mean_gain", metric.mean_gain},
          {"slow_launches", metric.slow_launches},
          {"slow_at_baseline", metric.slow_at_baseline},
          {"more_runs", metric.more_runs}};
}

Json candidate_json(const CandidateVerdict& candidate, const Inventory& devices) {
  return {{"settings", plain_settings_json(candidate.variation.settings)},
          {"params", params_json(candidate.variation.settings)},
          {"verdict", candidate.verdict},
          {"reason", reason_of(candidate)},
          {"rounds", candidate.rounds},
          {"checked", candidate.checked},
          {"failure", candidate.failure},
          {"notes", describe(candidate.notes)},
          {"metrics", array_of(candidate.metrics, metric_json)},
          {"devices", devices_json(devices.devices)}};
}

Json best_json(const Tuning& tuning, const Summary& summary, const Program& program) {
  const auto& best = summary.recommended.settings;
  const auto command = command_with(program, best);
  const auto gain = best.empty() ? Gain{1, 1, 1} : tuning.objective.gain;
  auto shares = Json::object();
  for (const auto& kept : tuning.best)
    shares[kept.setting.bare_name()] = tuning.knows_shares() ? Json(kept.share) : Json();
  return {{"settings", plain_settings_json(best)},
          {"params", params_json(best)},
          {"command", command.words},
          {"serve", command.server},
          {"gain", gain ? Json(gain->typical) : Json()},
          {"interval", interval_json(gain)},
          {"metrics", array_of(tuning.answer_metrics(), metric_json)},
          {"estimated_shares", shares},
          {"kept", plain_settings_json(summary.kept)},
          {"unconfirmed", plain_settings_json(tuning.unconfirmed.settings)},
          {"unconfirmed_params", params_json(tuning.unconfirmed.settings)},
          {"settled", tuning.settled},
          {"checked", tuning.checked},
          {"reason", reason_of(tuning)},
          {"notes", describe(tuning.notes)}};
}

Json culprit_json(const Culprit& culprit) {
  return {{"settings", plain_settings_json(culprit.variation.settings)},
          {"params", params_json(culprit.variation.settings)},
          {"verdict", culprit.verdict},
          {"reason", reason_of(culprit)}};
}

Json cause_json(const Settings& settings) {
  return {{"cause", plain_settings_json(settings)}, {"params", params_json(settings)}};
}

Json bisection_json(const Bisection& bisection, const JudgedRun& judged) {
  const auto& causes = bisection.causes;
  Json json{{"symptom", bisection.symptom}};
  json.update(cause_json(causes.empty() ? Settings() : causes.front().settings()));
  json["other_causes"] = array_of(std::span(causes).subspan(causes.empty() ? 0 : 1),
                                  [](const FoundCause& other) { return cause_json(other.settings()); });
  json["settled"] = bisection.is_settled();
  json["end"] = bisection.end;
  json["reason"] = words_of(bisection, judged).symptom;
  json["metrics"] = array_of(bisection.metrics, metric_json);
  json["suspects"] = bisection.suspects;
  json["differences"] = texts_of(judged.run.options.given, &Setting::name);
  return json;
}

Json loss_json(const std::optional<double>& gain) { return gain ? Json(loss_of(*gain) * 100) : Json(); }

Json finding_json(const GateFinding& finding, const JudgedRun& judged) {
  const auto settings = finding.candidate != nullptr ? finding.candidate->variation.settings : Settings();
  const bool has_gain = finding.metric != nullptr && finding.metric->gain;
  const auto gain = has_gain ? *finding.metric->gain : Gain{};
  return {{"baseline", finding.candidate == nullptr},
          {"settings", plain_settings_json(settings)},
          {"params", params_json(settings)},
          {"outcome", finding.outcome},
          {"metric", finding.metric != nullptr ? Json(finding.metric->name) : Json()},
          {"loss", has_gain ? loss_json(gain.typical) : Json()},
          {"interval", Json::array({loss_json(gain.high), loss_json(gain.low)})},
          {"reason", describe(finding, judged)}};
}

Json gate_json(const JudgedRun& judged) {
  const auto gate = gate_of(judged);
  if (!gate) return nullptr;
  const auto words = *gate_words(judged);
  constexpr double decimals = 1e9;  // So that 7 does not come back as 7.000000000000001.
  return {{"outcome", gate->outcome},
          {"passed", gate->outcome == GateOutcome::passed},
          {"max_loss", std::round(gate->max_loss * 100 * decimals) / decimals},
          {"reason", words.answer},
          {"advice", text_or_null(words.advice)},
          {"command", text_or_null(words.command)},
          {"findings",
           array_of(gate->findings, [&](const GateFinding& it) { return finding_json(it, judged); })}};
}

Json change_json(const Change& change) {
  return {{"kind", change.kind},
          {"name", change.name},
          {"then", change.then},
          {"now", change.now},
          {"message", describe(change)}};
}

Json winner_json(const Winner& winner) {
  return {{"settings", plain_settings_json(winner.variation.settings)},
          {"params", params_json(winner.variation.settings)},
          {"metrics", array_of(winner.metrics, metric_json)}};
}

Json changed_result_json(const std::optional<ChangedResult>& changed) {
  if (!changed) return nullptr;
  return {{"kind", changed->what.kind},
          {"name", text_or_null(changed->what.name)},
          {"message", fmt::format("The baseline's {}.", describe(*changed))}};
}

Json recheck_json(const Run& run, const BaselineVerdict& baseline) {
  const bool has_gain = !baseline.metrics.empty() && baseline.metrics.front().gain;
  return {{"baseline_gain", has_gain ? Json(baseline.metrics.front().gain->typical) : Json()},
          {"recheck",
           {{"run", run.earlier->path.string()},
            {"time", run.earlier->segment.started},
            {"baseline", array_of(baseline.metrics, metric_json)},
            {"changed_result", changed_result_json(baseline.changed_result)},
            {"winners", array_of(run.earlier->winners, winner_json)},
            {"changes", array_of(changes_since_earlier(run), change_json)}}}};
}

Json suite_json(const Run& run) {
  const auto& suite = run.options.program.suite;
  if (!suite) return nullptr;
  const auto& devices = run.baseline_devices().devices;
  const auto used = std::ranges::find(devices, suite->device.name, &Device::name);
  return {{"api", suite->api},
          {"device", suite->device.name},
          {"driver", used == devices.end() ? Json() : text_or_null(used->driver_version)}};
}

Json planned_candidate_json(const Candidate& candidate) {
  const auto& settings = candidate.variation.settings;
  Json json{{"settings", plain_settings_json(settings)}};
  if (!parameters_among(settings).empty()) json["params"] = params_json(settings);
  return json;
}

Json left_out_json(const Plan& plan) {
  return array_of(plan.left_out, [](const LeftOut& group) {
    return Json{{"reason", reason_of(group)}, {"names", group.names}};
  });
}

}  // namespace

Json run_json(const JudgedRun& judged) {
  const auto& run = judged.run;
  const auto summary = summary_of(judged);
  Json json{{"run", run.path.string()},        {"complete", judged.complete},
            {"launches", run.launches.size()}, {"objective", judged.conclusion.objective},
            {"mode", run.options.mode},        {"answer", summary.answer},
            {"gate", gate_json(judged)},       {"suite", suite_json(run)}};
  if (const auto* baseline = judged.baseline()) json.update(recheck_json(run, *baseline));
  const Overloaded add_findings{
      [&](const Comparison& comparison) {
        auto& candidates = json["candidates"] = Json::array();
        for (std::size_t i = 0; i < comparison.candidates.size(); ++i)
          candidates.push_back(
              candidate_json(comparison.candidates[i], run.devices_of(run.plan.candidates.at(i))));
      },
      [&](const Tuning& tuning) {
        json["best"] = best_json(tuning, summary, run.options.program);
        json["culprits"] = array_of(tuning.culprits, culprit_json);
      },
      [&](const Bisection& bisection) { json.update(bisection_json(bisection, judged)); }};
  std::visit(add_findings, judged.conclusion.findings);
  if (judged.shards.size() + judged.missing_shards.size() > 1) {
    json["shard_files"] =
        array_of(judged.shards, [](const MergedShard& shard) { return shard.path.string(); });
    json["missing_shards"] = judged.missing_shards;
    json["unfinished_shards"] = judged.unfinished_shards();
  }
  json["left_out"] = left_out_json(run.plan);
  json["notes"] = run_remarks(judged);
  if (const auto* bisection = std::get_if<Bisection>(&judged.conclusion.findings)) {
    for (const auto& note : describe(bisection->notes)) json["notes"].push_back(note);
  }
  json["devices"] = devices_json(run.baseline_devices().devices);
  return json;
}

Json plan_json(const Options& options, const Plan& plan) {
  Json json{{"dry_run", true},
            {"mode", options.mode},
            {"command", without_credentials(options.program.words)},
            {"objective", options.objective ? Json(options.objective->name) : Json()},
            {"candidates", array_of(plan.candidates, planned_candidate_json)},
            {"choices", array_of(plan.knobs,
                                 [](const Knob& knob) {
                                   return array_of(knob.choices, [](const Setting& choice) {
                                     return Json{{choice.name, choice.value}};
                                   });
                                 })},
            {"left_out", left_out_json(plan)}};
  if (options.mode == Mode::bisect) json["differences"] = texts_of(options.given, &Setting::name);
  return json;
}

}  // namespace envtune
