#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "doctor/check.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

/// Notes on a large file name only the first lines.
constexpr std::size_t most_lines_noted = 20;

struct IssueText {
  const char* message;
  const char* advice;
};

IssueText text_for(SyntaxIssue issue) {
  switch (issue) {
    case SyntaxIssue::byte_order_mark:
      return {
          "The file starts with a byte order mark (BOM). `source` and cmd take it as part of the first line, "
          "which then fails.",
          "Save it as UTF-8 without a BOM."};
    case SyntaxIssue::utf16:
      return {"The file is saved as UTF-16, which `source`, cmd and `docker --env-file` cannot read.",
              "For them, save it as UTF-8 without a BOM."};
    case SyntaxIssue::carriage_return:
      return {
          "Lines end in CRLF, as on Windows. `source` keeps the \\r as part of each value, which some "
          "runtimes then reject.",
          "Save it with Unix (LF) line endings, which most editors offer in their status bar."};
    case SyntaxIssue::pasted_prefix:
      return {
          "A prompt's $ or a no-break space, as on a web page, stands before a name. envtune passed over it, "
          "but `source` looks for such a command, and sets nothing.",
          "Type the start of the line again, without it."};
    case SyntaxIssue::export_word:
      return {"`docker --env-file` refuses lines that start with export.", "For Docker, leave the word out."};
    case SyntaxIssue::spaces_round_equals:
      return {
          "There are spaces round the =. `source` runs such a line as a command, and `docker --env-file` "
          "refuses it or keeps the spaces.",
          "Write NAME=VALUE."};
    case SyntaxIssue::quotes:
      return {
          "`source` removes the quotes round a value, as envtune did, but `docker --env-file` keeps them as "
          "part of it.",
          "For Docker, leave the quotes out."};
    case SyntaxIssue::trailing_comment:
      return {"`docker --env-file` keeps a comment after a value as part of the value.",
              "Put comments on lines of their own."};
    case SyntaxIssue::shell_characters:
      return {
          "A value has spaces or signs that `source` would act on, so that it would set less or run a "
          "command.",
          "For `source`, put the value in single quotes."};
    case SyntaxIssue::computed:
      return {
          "A value holds $, ` or ~, which `source` expands and `docker --env-file` does not. envtune runs "
          "and expands nothing, so it could not check the result.",
          "To check it, source the file and then run envtune doctor."};
    case SyntaxIssue::not_an_assignment:
      return {"A line is not NAME=VALUE, and was skipped. `source` would run it as a command.", ""};
  }
  return {};
}

void note_syntax_issues(const EnvFile& file, Diagnosis& diagnosis) {
  std::map<SyntaxIssue, Finding> by_issue;
  for (const auto& [issue, line, name] : file.notes) {
    const auto [message, advice] = text_for(issue);
    auto& finding =
        by_issue.try_emplace(issue, Finding::note(Check::env_file, {}, message, {advice})).first->second;
    if (std::max(finding.lines.size(), finding.variables.size()) == most_lines_noted) continue;
    add_once(finding.lines, {file.path, line});
    if (!name.empty()) add_once(finding.variables, name);
  }
  for (auto& [issue, finding] : by_issue) diagnosis.add(std::move(finding));
}

void note_set_twice(const FileEnvironment& environment, Diagnosis& diagnosis) {
  std::size_t noted = 0;
  std::map<std::string_view, const Assignment*> latest;
  for (const auto& assignment : environment.assignments) {
    const auto* earlier = std::exchange(latest[assignment.name], &assignment);
    // A later file is there to replace values, and a list may be added to.
    if (earlier == nullptr || !earlier->value || !assignment.value || !assignment.is_known() ||
        earlier->file != assignment.file || earlier->misreading || assignment.misreading ||
        earlier->value == assignment.value ||
        (earlier->value->size() > 3 && contains(*assignment.value, *earlier->value)))
      continue;
    diagnosis.add({.check = Check::env_file,
                   .severity = Severity::note,
                   .variables = {assignment.name},
                   .message = fmt::format("{} is set twice, and only the later value counts.",
                                          excerpt(assignment.name)),
                   .lines = {{earlier->file, earlier->line}, {assignment.file, assignment.line}}});
    if (++noted == most_lines_noted) break;
  }
}

bool sets_nothing(const EnvFile& file) {
  return file.faults.empty() && std::ranges::all_of(file.environments, [](const auto& environment) {
           return environment.assignments.empty();
         });
}

}  // namespace

/// What is wrong with the files as a whole, and where another reader would take them differently.
void check_env_file(const CheckInput& input, Diagnosis& diagnosis) {
  for (const auto& file : input.files) {
    for (const auto& [line, cause, advice] : file.faults) {
      diagnosis.add({.check = Check::syntax,
                     .severity = Severity::error,
                     .message = cause,
                     .fix = {advice},
                     .lines = {{file.path, line}}});
    }
    note_syntax_issues(file, diagnosis);
  }
  if (input.files.empty()) return;
  note_set_twice(input.environment.source, diagnosis);
  if (std::ranges::all_of(input.files, sets_nothing)) {
    diagnosis.add(Finding::note(Check::env_file, {}, "The file sets no variable.",
                                {"To check those of a terminal, save them with: env > env.txt"}));
  }
}

}  // namespace envtune
