#include <map>

#include "report/page/views.hpp"
#include "report/reasons.hpp"
#include "text/json.hpp"

namespace envtune::page {
namespace {

// A reason's first line is its cause, and the rest is what the program printed.
View failure_view(std::optional<Verdict> verdict, std::string_view reason) {
  const auto cause = reason.substr(0, reason.find('\n'));
  const auto output = lines_view(reason.substr(std::min(cause.size() + 1, reason.size())));
  return {{"culprits", View::array()},
          {"verdict", verdict ? verdict_view(verdict) : View()},
          {"cause", std::string(cause) + (output.empty() && !cause.ends_with('.') ? "." : "")},
          {"has_output", !output.empty()},
          {"output", output}};
}

}  // namespace

View failures_view(const Run& run, const Summary& summary) {
  auto items = View::array();
  const auto& launches = run.launches;
  // The baseline's failure ends a run, so it can only be the last launch.
  if (!launches.empty() && launches.back().request.is_baseline()) {
    if (const auto& failure = launches.back().failure; failure && !failure->cut_short)
      items.push_back(failure_view(Verdict::failed, describe(*failure)));
  }
  // Settings that went wrong alike share an item.
  std::map<std::string, std::size_t> item_by_reason;
  for (const auto& problem : summary.problems) {
    const auto [place, is_new] = item_by_reason.try_emplace(problem.reason, items.size());
    if (is_new) items.push_back(failure_view(problem.verdict, problem.reason));
    auto& culprits = items[place->second]["culprits"];
    culprits.push_back({{"settings", settings_view(problem.variation.settings)}, {"is_further", !is_new}});
  }
  return items.empty() ? View() : View{{"items", std::move(items)}};
}

}  // namespace envtune::page
