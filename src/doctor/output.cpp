#include "doctor/output.hpp"

#include <fmt/format.h>

#include "environment/user_shell.hpp"
#include "text/json.hpp"

namespace envtune {
namespace {

/// "Lines 3 and 5 of run.sh", for each file.
std::string lines_text(const std::vector<FileLine>& lines) {
  std::map<std::string, std::vector<std::string>> numbers_by_file;
  for (const auto& [file, line] : lines) numbers_by_file[file].push_back(std::to_string(line));
  auto text = join(texts_of(numbers_by_file,
                            [](const auto& entry) {
                              const auto& [file, numbers] = entry;
                              return fmt::format("{} {} of {}", numbers.size() == 1 ? "line" : "lines",
                                                 join_words(numbers),
                                                 show_path(std::filesystem::path(file).filename()));
                            }),
                   ", ");
  return text.replace(0, 1, "L");
}

std::string located_message(const Finding& finding) {
  return finding.lines.empty() ? finding.message
                               : fmt::format("{}: {}", location_of(finding), finding.message);
}

// Evidence and commands are never wrapped, so that they can be searched for and pasted.
std::string finding_text(const Finding& finding, const Style& style) {
  constexpr std::array tones{Tone::bad, Tone::warning, Tone::dim};
  const auto label =
      style.paint(tones.at(static_cast<std::size_t>(finding.severity)), name_of(finding.severity));
  auto text =
      fmt::format("{} [{}]\n{}", label, name_of(finding.check), style.wrap(located_message(finding), "  "));
  for (const auto& line : finding.evidence) text += fmt::format("    | {}\n", line);
  if (!finding.fix.advice.empty()) {
    text += style.wrap(finding.fix.advice, "  Fix: ");
  } else if (!finding.to_paste.empty()) {
    text += "  Fix:\n";
  }
  for (const auto& lines : finding.to_paste) {
    for (const auto line : split(lines, '\n')) text += fmt::format("    {}\n", style.paint(Tone::bold, line));
  }
  return text + '\n';
}

std::string next_step_text(const Diagnosis& diagnosis, const Style& style) {
  if (diagnosis.has_problems()) return style.wrap(where_fixes_go(diagnosis));
  return style.wrap(bisect_advice()) + fmt::format("  {}\n", bisect_example);
}

Json finding_json(const Finding& finding) {
  auto message = located_message(finding);
  for (const auto& line : finding.evidence) message += '\n' + line;
  auto fix = finding.to_paste;
  // The advice becomes a comment, so that the whole text can be pasted.
  if (const auto& advice = finding.fix.advice; !advice.empty())
    fix.insert(fix.begin(), fix.empty() ? advice : comment(advice, finding.syntax));
  // One finding may cite several files. Its lines here are those of the first.
  const auto file = finding.lines.empty() ? "" : finding.lines.front().file;
  auto lines = Json::array();
  for (const auto& cited : finding.lines) {
    if (cited.file == file) lines.push_back(cited.line);
  }
  return {{"check", finding.check},
          {"severity", finding.severity},
          {"variables", finding.variables},
          {"message", message},
          {"fix", fix.empty() ? Json() : Json(join(fix, "\n"))},
          {"settings", settings_json(finding.fix.settings)},
          {"file", text_or_null(file)},
          {"lines", lines},
          {"parts", finding.parts}};
}

}  // namespace

std::string verdict_of(const Diagnosis& diagnosis) {
  std::vector<std::string> counts;
  for (const auto severity : {Severity::error, Severity::warning}) {
    if (const auto count = diagnosis.count(severity)) counts.push_back(count_of(count, name_of(severity)));
  }
  return counts.empty() ? "No problem found." : fmt::format("Found {}.", join_words(counts));
}

std::string_view consequence_of(const Diagnosis& diagnosis) {
  if (diagnosis.count(Severity::error) > 0) return "As it is, programs are likely to fail or to see no GPU.";
  return diagnosis.has_problems() ? "Something does not work as it seems to, or costs speed." : "";
}

std::string location_of(const Finding& finding) {
  if (finding.lines.empty()) return "";
  return lines_text(finding.lines) +
         (finding.parts.empty() ? "" : fmt::format(" ({})", join_words(finding.parts)));
}

std::string where_fixes_go(const Diagnosis& diagnosis) {
  if (diagnosis.fixes_are_edits) {
    return diagnosis.syntax == Syntax::systemd
               ? "Make the changes in the file, run systemctl daemon-reload, and restart the service."
               : "Make the changes in the file, and start the program again.";
  }
  switch (diagnosis.syntax) {
    case Syntax::systemd:
      return "Open the service with sudo systemctl edit, put the lines under [Service], and restart it.";
    case Syntax::setx:
      return "Paste each fix into a Command Prompt, then quit the program and start it again.";
    case Syntax::docker_run: return "Create the container again, with the changes.";
    default:
      return fmt::format(
          "A pasted fix lasts until the terminal is closed: also change the place that sets the variable, "
          "such as {}.",
          diagnosis.syntax == Syntax::cmd || diagnosis.syntax == Syntax::powershell
              ? "System Properties > Environment Variables"
              : "~/.bashrc or a job script");
  }
}

std::string bisect_advice() {
  return fmt::format(
      "If a program works or is fast in one place and not in another, save the variables of both "
      "with {}. This then finds the ones that matter:",
      line_to_save_variables("FILE"));
}

std::string diagnosis_text(const Diagnosis& diagnosis, const Style& style) {
  Table checked{.indent = 2};
  for (const auto& [name, summary] : diagnosis.checked) checked.rows.push_back({name, summary});
  const auto verdict = style.paint(diagnosis.has_problems() ? Tone::bold : Tone::good, verdict_of(diagnosis));
  auto text = style.wrap(trim(fmt::format("{} {}", verdict, consequence_of(diagnosis)))) + '\n';
  for (const auto& finding : diagnosis.findings) text += finding_text(finding, style);
  text += fmt::format("{}\n{}\n", style.paint(Tone::bold, "Checked"), checked.render(style));
  return text + next_step_text(diagnosis, style);
}

Json diagnosis_json(const Diagnosis& diagnosis) {
  Json json{{"findings", Json::array()}, {"checked", Json::array()}};
  for (const auto& finding : diagnosis.findings) json["findings"].push_back(finding_json(finding));
  for (const auto& [name, summary] : diagnosis.checked)
    json["checked"].push_back({{"area", name}, {"summary", summary}});
  return json;
}

std::string describe(const Finding& finding) {
  const auto& settings = finding.fix.settings;
  if (settings.size() != 1 || !settings.front().value) return finding.message;
  return fmt::format("{} Did you mean {}?", finding.message, describe(settings.front()));
}

}  // namespace envtune
