#include "strategy/plan/planner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "environment/credentials.hpp"
#include "run/baseline_change.hpp"
#include "strategy/plan/candidates.hpp"
#include "strategy/plan/cluster.hpp"
#include "strategy/plan/discovery.hpp"
#include "strategy/plan/libraries.hpp"
#include "strategy/plan/setting_notes.hpp"
#include "strategy/plan/unknown_switches.hpp"
#include "strategy/tune/pace.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

// Every setting that the plan may apply, each once.
Settings settings_in(const Plan& plan) {
  Settings all;
  const auto add = [&](const Settings& settings) { all.insert(all.end(), settings.begin(), settings.end()); };
  for (const auto& candidate : plan.candidates) add(candidate.variation.settings);
  for (const auto& knob : plan.knobs) add(knob.choices);
  return each_once(all);
}

VariableFacts facts_of(const Entry& entry) {
  VariableFacts facts{.name = entry.name,
                      .summary = entry.summary,
                      .explanation = entry.explanation,
                      .sources = entry.sources};
  for (const auto risk : entry.risks) facts.risks.emplace_back(describe(risk));
  return facts;
}

bool needs_warm_up(const Entry& entry) {
  return std::ranges::any_of(trial_groups(entry), [](const TrialGroup& group) {
    return std::ranges::any_of(group.values, [](const TrialValue& value) {
      return value.advice != nullptr && value.advice->warm_up;
    });
  });
}

/// The variable that names the cache which a setting of `name` fills. Empty when there is none.
std::string cache_filled_by(const std::string& name, const Catalogue& catalogue) {
  if (const auto* entry = catalogue.find(name); entry != nullptr && entry->status != Status::undocumented)
    return entry->compile_cache.empty() && needs_warm_up(*entry) ? name : entry->compile_cache;
  for (const auto& [prefix, cache] : catalogue.facts().prefix_caches) {
    if (name.starts_with(prefix)) return cache;
  }
  return {};
}

/// `tested` names every variable of the run.
std::vector<PrivateCache> caches_for(const std::vector<std::string>& tested, const Catalogue& catalogue,
                                     const Environment& baseline) {
  std::map<std::string, std::vector<std::string>> shaping;
  for (const auto& name : tested) {
    if (const auto cache = cache_filled_by(name, catalogue); !cache.empty()) shaping[cache].push_back(name);
  }
  std::vector<PrivateCache> caches;
  for (auto& [variable, names] : shaping) {
    const auto* entry = catalogue.find(variable);
    // A cache that is off unless it is named stays off, or the baseline would not be the user's program.
    if (entry != nullptr && entry->tries_own_cache && !baseline.has(variable) && !has(tested, variable))
      continue;
    caches.push_back({.variable = variable,
                      .shaped_by = std::move(names),
                      .names_file = entry != nullptr && entry->value.kind == ValueKind::file,
                      .is_keyed = entry != nullptr && entry->keyed_by_settings,
                      .is_under_test = has(tested, variable)});
  }
  return caches;
}

std::string what_was_seen(const std::optional<Trace>& trace) {
  if (!trace || !trace->loaded) return "the program could not be traced, so what it reads is unknown.";
  if (!trace->misses_compiled_reads)
    return "the trace saw the program read no variable that has settings worth trying.";
  return "no variable that has settings worth trying was found in the program or its DLLs. On Windows, "
         "envtune cannot see all that a program reads.";
}

std::string nothing_found(const Options& options, const Plan& plan, const std::optional<Trace>& trace) {
  constexpr std::size_t most_names_shown = 8;
  std::string message = what_was_seen(trace);
  auto launcher = options.program.launcher;
  if (trace && !launcher) launcher = launcher_in(*trace);
  if (launcher) message += fmt::format(" It cannot follow {} to other hosts.", *launcher);
  message += fmt::format(" Name the settings yourself: envtune {} NAME=VALUE... -- {}", name_of(options.mode),
                         shell_line(without_credentials(options.program.words)));
  for (const auto& group : plan.left_out) {
    const auto shown = std::span(group.names).first(std::min(group.names.size(), most_names_shown));
    message += fmt::format("\nLeft out, {}: {}{}", describe(*group.exclusion), join(shown, ", "),
                           shown.size() < group.names.size() ? ", …" : "");
  }
  return message;
}

template <class Predicate>
void erase_choices_if(Knob& knob, Predicate is_unwanted) {
  for (auto at = std::ssize(knob.choices); at-- > 0;) {
    if (!is_unwanted(knob.choices.begin()[at])) continue;
    knob.choices.erase(knob.choices.begin() + at);
    if (at < std::ssize(knob.weights)) knob.weights.erase(knob.weights.begin() + at);
  }
}

void drop_empty_knobs(Plan& plan) {
  std::erase_if(plan.knobs, [](const Knob& knob) { return knob.choices.empty(); });
}

template <class Fact>
void add_if_any(Notes& notes, std::optional<Fact> fact) {
  if (fact) add_note(notes, std::move(*fact));
}

}  // namespace

Planner::Planner(const Options& options, const Catalogue& catalogue, const Environment& baseline,
                 const Inventory& devices, DeviceEffects::Observe observe)
    : options_(options),
      catalogue_(catalogue),
      baseline_(baseline),
      devices_(devices),
      device_effects_(options, catalogue, baseline, devices, std::move(observe)) {}

Plan Planner::plan_given() {
  const auto& given = options_.given;
  if (options_.trace_chooses()) return {};
  if (options_.mode == Mode::bisect) return with_facts({});
  if (options_.mode != Mode::tune)
    return with_facts(
        {candidates_for(options_.mode == Mode::sweep ? one_at_a_time(given) : combinations_of(given))});
  Plan plan;
  for (auto& alternatives : alternatives_by_name(given))
    std::ranges::move(knobs_for(std::move(alternatives), catalogue_, baseline_),
                      std::back_inserter(plan.knobs));
  return with_facts(for_search(std::move(plan)));
}

Plan Planner::plan_for(const std::vector<Winner>& winners) {
  std::vector<Settings> all;
  for (const auto& winner : winners) all.push_back(winner.variation.settings);
  return with_facts({candidates_for(all)});
}

// The answer of a search goes straight into the user's shell, so what it may hold is settled here.
Plan Planner::for_search(Plan plan) {
  for (const auto& setting : options_.earlier_answer) add_once(plan.in_force, setting);
  for (auto& knob : plan.knobs) {
    const Setting current{knob.choices.front().name, baseline_.get(knob.choices.front().name)};
    const auto usual = std::ranges::find(options_.program.parameters, current.name, &Setting::name);
    if (usual != options_.program.parameters.end())
      knob.baseline_number = parse_real(usual->value.value_or(""));
    const auto* entry = catalogue_.find(current.name);
    const bool may_store = entry != nullptr && current.value && !holds_credential(current);
    if (may_store || has(knob.choices, current)) add_once(plan.in_force, current);
    erase_choices_if(knob, [&](const Setting& choice) {
      auto why = entry == nullptr ? std::nullopt : exclusion_from_answer(*entry, current.value, choice.value);
      if (why == Exclusion::changes_numerics && (options_.allow_numerics || options_.check.names_result()))
        why.reset();
      if (why) leave_out(plan, *why, choice.name);
      return why.has_value();
    });
  }
  drop_empty_knobs(plan);
  add_device_effects(plan);
  drop_empty_knobs(plan);
  return plan;
}

void Planner::add_device_effects(Plan& plan) {
  for (auto& combination : device_effects_.combinations_of(plan.knobs)) {
    const auto& effect = *device_effects_.of(combination);
    const auto is_part = [&](const Variation& known) {
      return std::ranges::all_of(known.settings,
                                 [&](const Setting& setting) { return has(combination, setting); });
    };
    if (effect.hides_every_gpu && !options_.program.launcher &&
        std::ranges::none_of(plan.hiding_every_gpu, is_part))
      plan.hiding_every_gpu.push_back({combination});
    for (auto& knob : plan.knobs) {
      if (effect.reach && combination.size() == 1 && has(knob.choices, combination.front()))
        add_note(knob.cautions, *effect.reach);
    }
  }
  for (auto& knob : plan.knobs)
    erase_choices_if(knob,
                     [&](const Setting& choice) { return has(plan.hiding_every_gpu, Variation{{choice}}); });
}

bool Planner::needs_trace() const {
  if (options_.mode == Mode::bisect) return false;  // Its launches show what matters, read or not.
  return options_.trace_chooses() || (options_.limits.warmup > 0 && !options_.program.launcher);
}

Plan Planner::plan_from(const std::optional<Trace>& trace) {
  auto plan = trace ? discover(*trace, options_, catalogue_, baseline_, devices_) : Plan{};
  if (trace && options_.explore)
    std::ranges::move(unknown_switches(*trace, catalogue_, baseline_), std::back_inserter(plan.knobs));
  for (auto& values : alternatives_by_name(options_.given))
    plan.knobs.push_back({.choices = std::move(values)});
  if (plan.knobs.empty()) throw NothingToMeasure(nothing_found(options_, plan, trace));
  if (options_.mode == Mode::tune) return with_facts(for_search(std::move(plan)));
  return with_facts(
      {.candidates = candidates_for(one_at_a_time(settings_in(plan))), .left_out = plan.left_out});
}

TraceSummary Planner::summarise(const std::optional<Trace>& trace, const Plan& plan) const {
  if (!trace || options_.program.launcher) return {};
  TraceSummary summary{launcher_in(*trace)};
  summary.libraries = libraries_in(*trace, catalogue_, baseline_);
  for (const auto& alternatives : alternatives_by_name(variables_among(settings_in(plan)))) {
    const auto& name = alternatives.front().name;
    std::optional<note::AboutSetting> cause;
    if (summary.launcher) {
      cause = not_passed_on(name, *summary.launcher, options_.program.words, baseline_);
    } else if (!not_read_by_suite(name, catalogue_, options_.program)) {
      cause = no_effect_by_trace(name, catalogue_, *trace);
    }
    if (cause) summary.no_effect_causes.push_back(std::move(*cause));
  }
  drop_named_in_unwatched_code(summary.no_effect_causes, catalogue_, *trace);
  return summary;
}

std::vector<std::string> Planner::newly_set(const Trace& trace, const Segment& then) const {
  std::vector<std::string> names;
  for (const auto& [name, value] : baseline_.variables) {
    if (trace.seen_read(name) && catalogue_.find(name) == nullptr && !has_name(then.fingerprints, name) &&
        !may_have_been_set(then, name))
      names.push_back(name);
  }
  return names;
}

std::vector<Candidate> Planner::candidates_for(const std::vector<Settings>& all) {
  const auto shard = options_.shard.value_or(Shard{});
  std::vector<Candidate> candidates;
  for (std::size_t position = shard.index; position < all.size(); position += shard.count)
    candidates.emplace_back(candidate_for(all[position])).position = position;
  return candidates;
}

Candidate Planner::candidate_for(const Settings& settings) {
  const auto& program = options_.program;
  Candidate candidate{.variation = {settings}};
  for (const auto& setting : variables_among(settings)) {
    std::ranges::move(cautions_for(setting, catalogue_), std::back_inserter(candidate.cautions));
    add_if_any(candidate.no_effect_causes, no_effect_by_catalogue(setting, catalogue_, baseline_));
    add_if_any(candidate.no_effect_causes, not_read_by_suite(setting.name, catalogue_, program));
    if (program.launcher)
      add_if_any(candidate.no_effect_causes,
                 not_passed_on(setting.name, *program.launcher, program.words, baseline_));
  }
  if (const auto* effect = device_effects_.of(settings)) {
    candidate.devices = effect->devices;
    candidate.hides_every_gpu = effect->hides_every_gpu;
    add_if_any(candidate.cautions, effect->reach);
  }
  return candidate;
}

Plan Planner::with_facts(Plan plan) const {
  std::vector<std::string> names;
  const auto settings = options_.mode == Mode::bisect ? options_.given : settings_in(plan);
  for (const auto& alternatives : alternatives_by_name(settings)) {
    const auto* entry = catalogue_.find(names.emplace_back(alternatives.front().name));
    if (entry != nullptr) plan.variables.push_back(facts_of(*entry));
  }
  plan.private_caches = caches_for(names, catalogue_, baseline_);
  for (auto& knob : plan.knobs) {
    for (const auto& choice : knob.choices) {
      for (auto& caution : cautions_for(choice, catalogue_)) add_note(knob.cautions, std::move(caution));
    }
  }
  return plan;
}

Notes Planner::warnings(const Plan& plan) {
  Notes notes;
  if (options_.mode == Mode::tune && !tune::can_confirm_within(options_.limits))
    notes.emplace_back(note::CannotConfirm{tune::fewest_confirming_launches / 2});
  for (const auto& alternatives : alternatives_by_name(settings_in(plan))) {
    const auto& name = alternatives.front().name;
    add_if_any(notes, not_read_by_suite(name, catalogue_, options_.program));
    if (const auto* entry = catalogue_.find(name); entry != nullptr && has(entry->risks, Risk::can_hang))
      notes.emplace_back(note::AboutSetting{note::SettingFact::tried_under_timeout, {name}});
  }
  auto launched = device_effects_.combinations_of(plan.knobs);
  for (const auto& candidate : plan.candidates) launched.push_back(candidate.variation.settings);
  for (const auto& settings : launched) {
    if (const auto* effect = device_effects_.of(settings)) add_if_any(notes, effect->reach);
  }
  return notes;
}

}  // namespace envtune
