#include <fmt/format.h>

#include "report/catalogue_facts.hpp"
#include "report/guidance.hpp"
#include "report/hidden_devices.hpp"
#include "report/phrases.hpp"
#include "report/run_text.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

// Never wrapped, as they are for pasting.
std::string pasted_lines(const std::vector<std::string>& lines, std::string_view indent = "  ") {
  std::string text;
  for (const auto& line : lines) text += fmt::format("{}{}\n", indent, line);
  return text;
}

std::string effects_line(std::string_view label, const std::vector<Guidance::Effect>& effects,
                         const Style& style) {
  const auto words = texts_of(effects, [](const Guidance::Effect& it) {
    return fmt::format("{} {}{}", it.metric, it.change, it.values.empty() ? "" : " (" + it.values + ')');
  });
  return effects.empty() ? "" : style.wrap(join(words, ", "), label);
}

std::string trade_off_text(const Guidance::Choice& choice, const Style& style) {
  auto text = effects_line("  Gains: ", choice.gains, style) + effects_line("  Costs: ", choice.costs, style);
  if (!choice.requirements_met.empty()) text += style.wrap(join_words(choice.requirements_met), "  Meets: ");
  for (const auto& sentence : choice.catches) text += style.wrap(sentence, "  Catch: ");
  return style.section(
      "If you choose " + in_brief(choice.variation),
      text + pasted_lines(choice.variable_lines, "    ") + pasted_lines(choice.command_lines, "    "));
}

}  // namespace

std::string alerts_text(const JudgedRun& judged, const Summary& summary, const Style& style) {
  std::string text;
  for (const auto& hidden : {hidden_at_baseline(judged.run), hidden_by_setting(judged.run)}) {
    if (!hidden) continue;
    text += style.wrap(fmt::format("{} {} {}", style.paint(Tone::bad, hidden->headline), hidden->cause,
                                   hidden->fix.sentence)) +
            pasted_lines(hidden->fix.lines);
  }
  if (const auto avoid = settings_to_avoid(summary); !avoid.empty() && judged.candidates().size() != 1)
    text += style.wrap(style.paint(Tone::warning, avoid));
  return text;
}

std::string guidance_text(const JudgedRun& judged, const Summary& summary, const Style& style) {
  if (judged.run.options.mode == Mode::bisect) return {};  // Its steps follow its cause.
  const auto guidance = guidance_of(judged, summary);
  std::string text;
  for (const auto& choice : guidance.choices) {
    if (guidance.kind == Guidance::Kind::choose) {
      text += trade_off_text(choice, style);
      continue;
    }
    if (guidance.kind != Guidance::Kind::use) continue;
    if (!summary.prints_settings)
      text += style.section("To use it, paste", pasted_lines(choice.variable_lines));
    text += style.section("To use it, run", pasted_lines(choice.command_lines));
    // The run's own notes on its risks are printed with its figures.
    for (const auto& sentence : catches_of(choice.variation.settings))
      text += style.wrap(sentence, "Catch: ");
  }
  // The last lines of an unfinished run say how to carry on.
  for (const auto& step : std::span(guidance.steps).subspan(judged.complete ? 0 : 1))
    text += '\n' + style.wrap(step.sentence) + pasted_lines(step.lines);
  return text;
}

}  // namespace envtune
