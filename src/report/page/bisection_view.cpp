#include "report/bisection_words.hpp"
#include "report/page/charts/charts.hpp"
#include "report/page/views.hpp"
#include "text/json.hpp"

namespace envtune::page {

View bisection_view(const JudgedRun& judged) {
  const auto* bisection = std::get_if<Bisection>(&judged.conclusion.findings);
  if (bisection == nullptr) return {};
  const auto words = words_of(*bisection, judged);
  const std::string_view symptom = words.symptom;
  const auto sentence = symptom.substr(0, symptom.find('\n'));
  const auto output = lines_view(symptom.substr(std::min(sentence.size() + 1, symptom.size())));

  auto blamed = View::array();
  for (const auto& [setting, sentences] : words.blamed)
    blamed.push_back(
        {{"setting", describe(setting)}, {"settings", settings_view({setting})}, {"sentences", sentences}});
  auto evidence = View::array();
  for (const auto& [environment, launches] : words.evidence)
    evidence.push_back({{"environment", environment}, {"seen", launches}});
  return {{"sides", words.sides},          {"symptom", sentence},
          {"has_output", !output.empty()}, {"output", output},
          {"has_blamed", !blamed.empty()}, {"blamed", blamed},

          {"evidence", evidence},          {"picture", cause_chart(*bisection, judged.run)}};
}

}  // namespace envtune::page
