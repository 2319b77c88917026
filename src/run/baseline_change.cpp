#include "run/baseline_change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "catalogue/catalogue.hpp"
#include "environment/credentials.hpp"
#include "os/files.hpp"
#include "text/hash.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

Settings settings_between(const Settings& from, const Settings& to) {
  const auto target = Environment{}.with(to);
  Settings settings;
  std::ranges::copy_if(to, std::back_inserter(settings), [&](const Setting& one) { return !has(from, one); });
  for (const auto& old : from) {
    if (!target.has(old.name)) settings.push_back({old.name, std::nullopt});
  }
  return settings;
}

}  // namespace

// Version 1.0.0 stored nothing of the variables that its catalogue lacked.
bool may_have_been_set(const Segment& segment, const std::string& name) {
  if (segment.other_names) return has(*segment.other_names, fingerprint_of(name));
  static const auto catalogued = os::read_file(knowledge_folder() / "names-in-1.0.0.txt");
  return !contains(catalogued, '\n' + name + '\n');
}

// So short that countless values share it.
std::string fingerprint_of(const std::string& value) {
  return fmt::format("{:06x}", murmur_hash(value) & 0xffffff);
}

void hide_credentials(Segment& segment) {
  for (auto& variable : segment.variables) {
    auto blanked = without_credentials(variable);
    if (blanked == variable) continue;
    segment.fingerprints.push_back({variable.name, fingerprint_of(*variable.value)});
    variable = std::move(blanked);
  }
}

Segment as_recorded_for(const Segment& then, Segment now) {
  for (const auto& [name, value] : Settings(now.variables)) {
    const bool was_fingerprinted = has_name(then.fingerprints, name);
    if (has_name(then.variables, name) || !(was_fingerprinted || may_have_been_set(then, name))) continue;
    const auto is_it = [&wanted = name](const Setting& setting) { return setting.name == wanted; };
    std::erase_if(now.variables, is_it);
    if (!was_fingerprinted) {
      std::erase_if(now.fingerprints, is_it);
    } else if (!has_name(now.fingerprints, name)) {
      now.fingerprints.push_back({name, fingerprint_of(*value)});
    }
  }
  return now;
}

BaselineChange baseline_change(const Segment& from, const Segment& to) {
  BaselineChange change{.settings = settings_between(from.variables, to.variables)};
  for (auto& setting : settings_between(from.fingerprints, to.fingerprints)) {
    if (!setting.value) {
      if (!has_name(change.settings, setting.name)) change.settings.push_back(setting);
      continue;
    }
    std::erase_if(change.settings, [&](const Setting& it) { return it.name == setting.name; });
    change.undisclosed.push_back(std::move(setting.name));
  }
  return change;
}

std::string describe(const BaselineChange& change) {
  std::vector<std::string> parts;
  if (!change.settings.empty()) parts.push_back(describe(change.settings));
  if (!change.undisclosed.empty())
    parts.push_back("its own value of " + printable(join_words(change.undisclosed)));
  return join_words(parts);
}

}  // namespace envtune
