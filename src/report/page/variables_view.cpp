#include <map>
#include <set>

#include "report/page/views.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::page {
namespace {

void mark_explained(View& view, const std::set<std::string>& explained) {
  if (!view.is_structured()) return;
  if (view.contains("is_explained"))
    view["is_explained"] = explained.contains(view["variable"].get<std::string>());
  for (auto& part : view) mark_explained(part, explained);
}

}  // namespace

View variables_view(std::span<const JudgedRun> runs) {
  std::map<std::string, VariableFacts> variables;
  const auto add_names = [&](const Settings& settings) {
    for (const auto& setting : variables_among(settings)) variables.try_emplace(setting.name);
  };
  for (const auto& judged : runs) {
    const auto& plan = judged.run.plan;
    for (const auto& candidate : plan.candidates) add_names(candidate.variation.settings);
    for (const auto& knob : plan.knobs) add_names(knob.choices);
    if (judged.run.options.shard) add_names(judged.run.options.given);
    const bool is_bisection = judged.run.options.mode == Mode::bisect;
    for (const auto& cause : is_bisection ? summary_of(judged).outcomes : std::vector<CandidateVerdict>())
      add_names(cause.variation.settings);
    for (const auto& facts : plan.variables) {
      if (!is_bisection || variables.contains(facts.name)) variables[facts.name] = facts;
    }
  }
  auto entries = View::array();
  std::vector<std::string> unknown;
  for (const auto& [name, facts] : variables) {
    if (facts.summary.empty()) {
      unknown.push_back(name);
      continue;
    }
    entries.push_back({{"variable", name},
                       {"summary", facts.summary},
                       {"explanation", facts.explanation},
                       {"risks", facts.risks},
                       {"sources", sources_view(facts.sources)}});
  }
  return variables.empty() ? View() : View{{"entries", std::move(entries)}, {"unknown", join(unknown, ", ")}};
}

void link_settings(View& view, const View& variables) {
  if (variables.is_null()) return;
  std::set<std::string> explained;
  for (const auto& entry : variables["entries"]) explained.insert(entry["variable"].get<std::string>());
  mark_explained(view, explained);
}

}  // namespace envtune::page
