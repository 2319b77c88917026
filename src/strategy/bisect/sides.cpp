#include "strategy/bisect/sides.hpp"

#include <set>

#include "catalogue/protection.hpp"
#include "catalogue/reading.hpp"
#include "catalogue/suggest.hpp"
#include "execute/process_executor.hpp"
#include "strategy/plan/device_effects.hpp"
#include "strategy/plan/discovery.hpp"
#include "text/strings.hpp"

namespace envtune::bisect {
namespace {

// They tell of the moment at which a file was saved, and would be false in any launch.
constexpr std::array<std::string_view, 5> momentary_names{"_", "OLDPWD", "PWD", "SHLVL", padding_variable};

// Whatever starts a program provides these, so a file that lists only some variables need not.
constexpr std::array<std::string_view, 3> login_names{"PATH", "HOME", "SYSTEMROOT"};

bool is_login_name(const std::string& name, NameOrder order) {
  return has(login_names, order.ignores_case ? upper(name) : name);
}

// The host's switches for speed count too. Its folders and addresses tell a program where its data is.
bool is_for_gpu_work(const std::string& name, const Catalogue& catalogue) {
  const auto* entry = catalogue.find_any(name);
  if (entry == nullptr) return looks_like_gpu_variable(catalogue, name);
  return catalogue.component_of(*entry).for_gpu ||
         has(std::array{Purpose::performance, Purpose::memory, Purpose::numerics, Purpose::debug},
             entry->purpose);
}

// Whatever its kind, a file that sets even those is meant to be all that there is.
bool lists_everything(const SideFile& file) {
  return file.environment.is_whole || recorded_environment(Environment().with(file.settings)).is_whole;
}

std::set<std::string> names_in(const Environment& one, const Environment& other) {
  std::set<std::string> names;
  for (const auto* environment : {&one, &other}) {
    for (const auto& [name, value] : environment->variables) names.insert(name);
  }
  return names;
}

class SideMaker {
 public:
  SideMaker(const Environment& caller, const Catalogue& catalogue, bool guards_masks)
      : caller_(&caller), catalogue_(&catalogue), guards_masks_(guards_masks) {}

  void drop_gpu_variables(Environment& side) {
    const auto whole = side;
    for (const auto& [name, value] : whole.variables) {
      if (!is_for_gpu_work(name, *catalogue_)) continue;
      const auto why = why_kept(name, whole);
      why ? leave_out(plan_, *why, name) : side.apply({name, std::nullopt});
    }
  }

  // `file` made `side`, and does not mention some of what `others` set.
  void drop_unlisted(Environment& side, const SideFile& file, const Settings& others) {
    const bool is_whole = lists_everything(file);
    std::set<std::string> listed;
    for (const auto& setting : file.settings) listed.insert(setting.name);
    const auto order = side.variables.key_comp();
    std::set<std::string, NameOrder> mentioned(order);
    for (const auto& assignment : file.environment.as_set()) mentioned.insert(assignment.name);
    for (const auto& other : others) {
      const auto& name = other.name;
      if (!other.value || listed.contains(name) || (!is_whole && is_login_name(name, order))) continue;
      const auto why = why_kept(name, *caller_);
      if (why && side.get(name) == other.value) leave_out(plan_, *why, name);
      // A value that only running could tell is never blamed, so both sides get the known one.
      if (!why) side.apply({name, mentioned.contains(name) ? other.value : std::nullopt});
    }
  }

  // To drop a line is to ask for that, so even a limit or PATH goes.
  static void drop_removed(Environment& side, const SideFile& file, const Settings& before) {
    const auto order = side.variables.key_comp();
    std::set<std::string, NameOrder> mentioned(order);
    for (const auto& assignment : file.environment.as_set()) mentioned.insert(assignment.name);
    for (const auto& [name, value] : before) {
      if (value && !mentioned.contains(name)) side.apply({name, std::nullopt});
    }
  }

  // A file that was saved in another job has that job's GPUs, and would send srun to it.
  void stay_in_this_job(Environment& side) {
    const auto is_of_another_job = [&](const std::string& id) {
      return side.has(id) && side.get(id) != caller_->get(id);
    };
    if (!guards_masks_ || std::ranges::none_of(catalogue_->facts().scheduler_job_ids, is_of_another_job))
      return;
    for (const auto& name : names_in(side, *caller_)) {
      if (!is_schedulers(name) || side.get(name) == caller_->get(name)) continue;
      side.apply({name, caller_->get(name)});
      leave_out(plan_, Exclusion::mask, name);
    }
  }

  [[nodiscard]] const std::vector<LeftOut>& kept() const { return plan_.left_out; }

 private:
  [[nodiscard]] bool is_schedulers(const std::string& name) const {
    const auto* entry = catalogue_->find(name);
    return has(catalogue_->facts().scheduler_job_ids, name) ||
           (entry != nullptr && (entry->purpose == Purpose::visibility || entry->set_per_job));
  }

  [[nodiscard]] std::optional<Exclusion> why_kept(const std::string& name, const Environment& owner) const {
    if (!owner.has(name)) return std::nullopt;
    if (guards_masks_ && is_schedulers(name)) return Exclusion::mask;
    const auto* entry = catalogue_->find(name);
    // Shared GPUs get their quotas through names that no vendor lists.
    const bool is_limit = entry != nullptr
                              ? is_locked(*entry, *catalogue_, owner) || may_hold_protected_key(*entry, owner)
                              : looks_like_gpu_variable(*catalogue_, name) &&
                                    (contains(name, "LIMIT") || contains(name, "QUOTA"));
    return is_limit ? std::optional(Exclusion::protected_by_user) : std::nullopt;
  }

  const Environment* caller_;
  const Catalogue* catalogue_;
  bool guards_masks_;
  Plan plan_;
};

Settings all_settings_of(const Environment& environment) {
  Settings settings;
  for (const auto& [name, value] : environment.variables) settings.push_back({name, value});
  return settings;
}

int suspicion_of(const Setting& difference, const Catalogue& catalogue) {
  const auto* entry = catalogue.find(difference.name);
  if (entry != nullptr && difference.value && read_value(*entry, *difference.value).is_problem()) return 2;
  return is_for_gpu_work(difference.name, catalogue) ? 1 : 0;
}

}  // namespace

// A name in braces would be taken for a parameter, and no process can be given the others.
bool can_be_varied(const std::string& name) {
  return !name.empty() && !has(momentary_names, name) && !name.starts_with('{') && !contains(name, "=");
}

Sides make_sides(const Environment& caller, const std::optional<SideFile>& good,
                 const std::optional<SideFile>& bad, const Catalogue& catalogue, bool ignore_masks) {
  Sides sides;
  sides.bad_file = bad;
  sides.bad = bad ? caller.with(bad->settings) : caller;
  sides.good = good ? caller.with(good->settings) : sides.bad;
  SideMaker maker(caller, catalogue, !ignore_masks && scheduler_job_in(caller, catalogue));
  if (!good) {
    maker.drop_gpu_variables(sides.good);
  } else if (bad) {
    maker.drop_unlisted(sides.good, *good, bad->settings);
    maker.drop_unlisted(sides.bad, *bad, good->settings);
  } else if (lists_everything(*good)) {
    maker.drop_unlisted(sides.good, *good, all_settings_of(caller));
  }
  maker.stay_in_this_job(sides.good);
  maker.stay_in_this_job(sides.bad);
  sides.kept = maker.kept();
  for (const auto name : momentary_names) sides.good.apply({std::string(name), caller.get(name)});
  return sides;
}

Sides make_compared_sides(const Environment& caller, const SideFile& old_file, const SideFile& new_file,
                          const Catalogue& catalogue, bool ignore_masks) {
  auto sides = make_sides(caller, old_file, new_file, catalogue, ignore_masks);
  SideMaker::drop_removed(sides.bad, new_file, old_file.settings);
  for (auto& group : sides.kept)
    std::erase_if(group.names, [&](const std::string& name) { return !sides.bad.has(name); });
  std::erase_if(sides.kept, [](const LeftOut& group) { return group.names.empty(); });
  return sides;
}

Settings differences_between(const Sides& sides, const Catalogue& catalogue) {
  std::multimap<int, Setting, std::greater<>> by_suspicion;
  for (const auto& name : names_in(sides.good, sides.bad)) {
    const Setting difference{name, sides.bad.get(name)};
    if (difference.value != sides.good.get(name) && can_be_varied(name))
      by_suspicion.emplace(suspicion_of(difference, catalogue), difference);
  }
  Settings differences;
  for (const auto& [suspicion, difference] : by_suspicion) differences.push_back(difference);
  return differences;
}

}  // namespace envtune::bisect
