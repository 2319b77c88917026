#include "report/page/check_views.hpp"

#include "report/check_words.hpp"
#include "report/page/views.hpp"
#include "report/recheck_words.hpp"
#include "run/gate.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::page {
namespace {

// The settings are in the user's hands already, so there is nothing to paste.
void drop_lines(View& choice) {
  choice["has_lines"] = false;
  choice["lines"] = View::array();
}

std::string certainty_of_gate(const Gate& gate) {
  if (gate.outcome == GateOutcome::undecided)
    return "Not sure: the loss may lie on either side of the limit.";
  if (gate.findings.empty()) return {};
  if (gate.findings.front().cause != GateFinding::Cause::loss)
    return "A failure, a changed result or a missed requirement fails a gate, whatever the speed.";
  return "A gate judges a loss only once chance is very unlikely to explain it.";
}

// What has changed is the likeliest cause, and a winner's gain would only distract from it.
void lead_with_changes(const RecheckWords& recheck, CheckWords& words, View& answer) {
  constexpr std::size_t most_changes = 3;
  const auto first = std::span(recheck.changes).first(std::min(most_changes, recheck.changes.size()));
  words.steps.push_back({"Changed since then: " + join(first, " ") +
                         (first.size() < recheck.changes.size() ? " More are listed below." : "")});
  answer["choice"] = View();
  answer["alternatives"] = answer["doubts"] = View::array();
  answer["certainty"] = "";
}

}  // namespace

View with_advice_of_check(View answer, const JudgedRun& judged) {
  if (!is_check(judged)) return answer;
  const auto& run = judged.run;
  auto words = advice_of_check(judged);
  const auto recheck = recheck_words(judged);
  if (recheck && words.kind == Guidance::Kind::repair) lead_with_changes(*recheck, words, answer);
  answer["kind"] = name_of(words.kind);
  answer["action"] = words.action;
  answer["runners_up"] = "";
  if (std::exchange(answer["is_estimate"], false) == true) answer["choice"] = View();
  if (!answer["choice"].is_null()) drop_lines(answer["choice"]);
  for (auto& choice : answer["alternatives"]) drop_lines(choice);
  if (const auto gate = gate_of(judged)) {
    answer["certainty"] = certainty_of_gate(*gate);
    for (const auto& detail : words.details) answer["doubts"].push_back(detail);
    if (recheck) answer["doubts"].push_back(recheck->answer);
  }
  if (!judged.complete) return answer;  // Its step is to carry on.

  answer["has_later_steps"] = false;
  answer["later_steps"] = View::array();
  answer["first_steps"] = array_of(words.steps, [&](const auto& step) { return step_view(step, run); });
  return answer;
}

View recheck_view(const JudgedRun& judged) {
  const auto words = recheck_words(judged);
  if (!words) return {};
  const auto row_view = [](const RecheckWords::Row& row) {
    return View{{"subject", row.subject}, {"metric", row.metric}, {"then", row.then}, {"now", row.now}};
  };
  return {{"has_rows", !words->rows.empty()},
          {"rows", array_of(words->rows, row_view)},
          {"notes", words->remarks},
          {"changes", words->changes}};
}

}  // namespace envtune::page
