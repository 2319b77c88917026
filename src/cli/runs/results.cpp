#include "cli/runs/results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/runs/gates.hpp"
#include "cli/runs/output_files.hpp"
#include "environment/windows_scripts.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/terminal.hpp"
#include "report/run_json.hpp"
#include "report/run_text.hpp"
#include "report/summary.hpp"
#include "run/origin.hpp"
#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

void print_settings(const JudgedRun& judged, const Settings& lines, EmitForm form) {
  try {
    print(os::is_terminal(os::Stream::out) ? emit(lines, form) : emit_for_pipe(lines, form));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} No launch is lost:\nenvtune resume {} --emit {}", error.what(),
                                 shell_word(judged.run.path.string()), name_of(form_that_can_write(lines))));
  }
}

void require_unused_by(const Program& program, const std::filesystem::path& output) {
  if (is_foreign(program)) return;
  const auto is_output = [&](const std::filesystem::path& file) {
    return !file.empty() && os::is_same_file(os::full_path(file, program.directory), output);
  };
  if (std::ranges::none_of(std::span(program.words).subspan(1), is_output) &&
      !(program.input && is_output(*program.input)))
    return;
  throw UsageError(fmt::format("the program uses '{}', so it is never overwritten. Name another file.",
                               printable(output.string())));
}

Settings lines_for_shell(const Summary& summary, const Credentials& credentials) {
  auto lines = credentials.reveal(summary.lines_to_keep());
  const auto hidden = std::ranges::find_if(lines, is_hidden);
  if (hidden == lines.end()) return lines;
  throw UsageError(fmt::format(
      "the value of {} holds a credential, which is never stored. Repeat the first command with --resume.",
      hidden->name));
}

void show_settings(const JudgedRun& judged, const Summary& summary, const OutputOptions& output,
                   const Session& session, const Notes& on_stderr) {
  // Only what a shell can run goes to stdout.
  if (!session.as_json) {
    os::write(os::Stream::err, run_text(judged, os::style_of(os::Stream::err), on_stderr));
    print_settings(judged, lines_for_shell(summary, session.credentials), output.emit);
  }
  if (!output.save) return;
  const auto file = shell_word(output.save->string());
  if (summary.is_answer)
    save_answer(*output.save, lines_for_shell(summary, session.credentials), output.emit);
  note(summary.is_answer ? "Wrote " + file
                         : fmt::format("There is no answer yet, so {} was not written.", file));
}

}  // namespace

void require_showable(const Options& options, const OutputOptions& output, bool as_json) {
  if (options.mode != Mode::bisect && !options.compares_files() && (!as_json || output.save))
    emit(variables_among(options.given), output.emit);
  for (const auto& file : {output.html, output.save}) {
    if (!file) continue;
    require_unused_by(options.program, *file);
    require_replaceable(*file);
    os::require_writable(*file);
  }
}

ExitCode show_results(const JudgedRun& judged, const OutputOptions& output, const Session& session,
                      const Notes& on_stderr) {
  const auto summary = summary_of(judged);
  // A page that cannot be written must neither hide the result nor make a second JSON document.
  if (summary.prints_settings) show_settings(judged, summary, output, session, on_stderr);
  const bool shares_terminal = os::is_terminal(os::Stream::out) && os::is_terminal(os::Stream::err);
  if (!summary.prints_settings && !session.as_json)
    print(run_text(judged, output_style(), shares_terminal ? on_stderr : Notes()));
  if (const auto& page = output.html) {
    require_unused_by(judged.run.options.program, *page);
    write_report(*page, {&judged, 1});
    if (!session.as_json) note("Wrote " + shell_word(page->string()));
  }
  if (session.as_json) print_json(run_json(judged));
  return exit_code_of(judged, summary.verdicts, output.fail_if);
}

}  // namespace envtune::cli
