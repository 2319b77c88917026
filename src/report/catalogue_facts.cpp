#include "report/catalogue_facts.hpp"

#include <fmt/format.h>

#include "catalogue/catalogue.hpp"
#include "run/baseline_change.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

const Catalogue& installed_catalogue() {
  static const auto catalogue = load_catalogue();
  return catalogue;
}

std::vector<std::string> drawbacks_of(const Entry& entry, const std::string& value) {
  std::vector<std::string> drawbacks;
  for (const auto& group : trial_groups(entry)) {
    for (const auto& [text, advice] : group.values) {
      const bool applies = group.key.empty() ? lower(text) == lower(value) : contains(value, text);
      if (applies && advice != nullptr) add_once(drawbacks, advice->drawback);
    }
  }
  // Advice on a range of numbers also holds for those in between.
  const bool has_range = entry.worth_trying.size() > 1 || entry.advice.size() > 1;
  if (!drawbacks.empty() || !has_range || !parse_real(value) || entry.default_value == value)
    return drawbacks;
  for (const auto& advice : entry.advice) {
    if (advice.values.empty()) add_once(drawbacks, advice.drawback);
  }
  return drawbacks;
}

}  // namespace

std::vector<std::string> catches_of(const Settings& settings) {
  std::vector<std::string> catches;
  for (const auto& [name, value] : variables_among(settings)) {
    const auto* entry = value ? installed_catalogue().find(name) : nullptr;
    if (entry == nullptr) continue;
    const auto text = printable(trim(join(drawbacks_of(*entry, *value), " ")));
    if (!text.empty()) catches.push_back(settings.size() == 1 ? text : fmt::format("{}: {}", name, text));
  }
  return catches;
}

bool ran_in_scheduler_job(const Segment& segment) {
  return std::ranges::any_of(installed_catalogue().facts().scheduler_job_ids, [&](const std::string& name) {
    return has_name(segment.variables, name) ||
           (segment.other_names && has(*segment.other_names, fingerprint_of(name)));
  });
}

}  // namespace envtune
