#include <fmt/format.h>

#include "environment/user_shell.hpp"
#include "report/guidance.hpp"
#include "report/hidden_devices.hpp"
#include "report/next_commands.hpp"
#include "report/page/views.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::page {
namespace {

// More would push the rest of the answer off a phone's first screen.
constexpr std::size_t most_listed = 3;

// A page is read later, and perhaps beside the other of Windows' two shells.
std::string_view shell_for_exports() {
  switch (user_shell()) {
    case Syntax::cmd: return "Command Prompt window";
    case Syntax::powershell: return "PowerShell window";
    default: return "shell";
  }
}

View effects_view(std::span<const Guidance::Effect> effects) {
  const auto listed = effects.first(std::min(most_listed, effects.size()));
  return {
      {"listed", array_of(listed,
                          [](const Guidance::Effect& it) {
                            return View{{"metric", it.metric}, {"values", it.values}, {"change", it.change}};
                          })},
      {"more", effects.size() > most_listed ? count_of(effects.size() - most_listed, "more metric") : ""}};
}

std::string how_to_paste(const Guidance::Choice& choice) {
  if (choice.variable_lines.empty()) return "Start the program like this:";
  return fmt::format("Paste this into the {} that starts the program:", shell_for_exports());
}

View choice_view(const Guidance::Choice& choice) {
  auto lines = choice.variable_lines;
  lines.insert(lines.end(), choice.command_lines.begin(), choice.command_lines.end());
  return {{"settings", settings_view(choice.variation.settings)},
          {"sentence", how_to_paste(choice)},
          {"has_lines", !lines.empty()},
          {"lines", lines},
          {"benefits", effects_view(choice.gains)},
          {"costs", effects_view(choice.costs)},
          {"meets", join_words(choice.requirements_met)},
          {"without_cost", choice.without_cost},
          {"has_catches", !choice.catches.empty()},
          {"catches", choice.catches}};
}

View hidden_devices_view(const Run& run) {
  auto view = View::array();
  for (const auto& hidden : {hidden_at_baseline(run), hidden_by_setting(run)}) {
    if (hidden)
      view.push_back(
          {{"alert", hidden->headline}, {"cause", hidden->cause}, {"fix", step_view(hidden->fix, run)}});
  }
  return view;
}

std::string runners_up_words(std::vector<std::string> names) {
  if (const auto count = names.size(); count > most_listed) {
    names.resize(most_listed);
    names.push_back(fmt::format("{} more", count - most_listed));
  }
  return join_words(names);
}

}  // namespace

View step_view(const Guidance::Step& step, const Run& run) {
  auto lines = step.lines;
  if (step.starts_run) lines.insert(lines.begin(), line_to_program_folder(run.options.program));
  return {{"sentence", step.sentence}, {"has_lines", !lines.empty()}, {"lines", lines}};
}

View answer_view(const JudgedRun& judged, const Summary& summary) {
  using enum Guidance::Kind;
  const auto guidance = guidance_of(judged, summary);
  const auto choices = array_of(guidance.choices, choice_view);
  const bool is_one = guidance.kind != choose && !choices.empty();
  const auto steps = array_of(guidance.steps, [&](const auto& step) { return step_view(step, judged.run); });
  const auto& certainty = guidance.certainty;
  // Where there is something to use, further steps are optional, and come after it.
  const bool steps_lead = guidance.kind != use && guidance.kind != choose;
  return {{"headline", summary.headline},
          {"kind", name_of(guidance.kind)},
          {"action", title_of(guidance.kind)},
          {"is_estimate", guidance.kind == unconfirmed},
          {"hidden_devices", hidden_devices_view(judged.run)},
          {"avoid", judged.candidates().size() == 1 ? "" : settings_to_avoid(summary)},
          {"choice", is_one ? choices.front() : View()},
          {"alternatives", is_one ? View::array() : choices},
          {"first_steps", steps_lead ? steps : View::array()},
          {"has_later_steps", !steps_lead && !steps.empty()},
          {"later_steps", steps_lead ? View::array() : steps},
          {"certainty", certainty.empty() ? "" : certainty.front()},
          {"doubts", std::vector(certainty.begin() + (certainty.empty() ? 0 : 1), certainty.end())},
          {"runners_up", runners_up_words(guidance.runners_up)}};
}

}  // namespace envtune::page
