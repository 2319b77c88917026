#include "cli/runs/output_files.hpp"

#include <fmt/format.h>

#include <fstream>

#include "cli/runs/replaced_page.hpp"
#include "environment/credentials.hpp"
#include "environment/formats/read.hpp"
#include "environment/platform.hpp"
#include "environment/windows_scripts.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/terminal.hpp"
#include "report/page/documents.hpp"
#include "run/records.hpp"
#include "text/hash.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

constexpr std::string_view signature_start = "written by envtune";
constexpr std::string_view docker_mark = ", for docker run --env-file";
constexpr std::size_t largest_output_file = std::size_t{256} << 20;

// Markdown and answers look like anyone's files, so their last line is a comment with a checksum of the rest.
// Git may change their line endings.
std::string signature_of(std::string text) {
  std::erase(text, '\r');
  return fmt::format("{} {:016x}", signature_start, murmur_hash(text));
}

bool is_signed(std::string_view content) {
  const auto line = last_line(content);
  return !line.empty() && contains(line, signature_of({content.begin(), line.begin()}));
}

// What the file is, if it must not be replaced. Goes by content and not by permissions, since on a Windows
// drive every file is executable.
std::optional<std::string_view> why_kept(const std::filesystem::path& path) {
  constexpr std::string_view someone_elses =
      "not a report or an answer that envtune wrote, or was edited since";
  const auto facts = os::facts_of_file(path);
  if (!facts || facts->size == 0) return std::nullopt;
  std::string start(64, '\0');
  std::ifstream(os::name_for_stream(path), std::ios::binary).read(start.data(), std::ssize(start));
  if (contains(start, header_start)) return "a run file";
  const auto otherwise =
      starts_with_any(start, std::array{"#!", "\177ELF", "MZ"}) ? "a program" : someone_elses;
  if (facts->size > largest_output_file) return otherwise;
  const auto content = os::read_file(path, largest_output_file);
  if (is_signed(content)) return std::nullopt;
  if (otherwise == someone_elses && (is_page(content) || is_csv_report(content))) return std::nullopt;
  return otherwise;
}

}  // namespace

std::optional<ReportForm> form_named_by(const std::filesystem::path& path) {
  const auto extension = lower(path.extension().string());
  if (extension == ".html" || extension == ".htm") return ReportForm::html;
  if (extension == ".md" || extension == ".markdown") return ReportForm::markdown;
  if (extension == ".csv") return ReportForm::csv;
  return std::nullopt;
}

void require_replaceable(const std::filesystem::path& path) {
  if (const auto what = why_kept(path)) {
    throw UsageError(
        fmt::format("'{}' is {}, and is never overwritten. Name another file, or delete that one.",
                    printable(path.string()), *what));
  }
}

void write_page(const std::filesystem::path& path, std::string_view content) {
  require_replaceable(path);
  const auto earlier = os::is_file(path) ? os::read_file(path, largest_output_file) : "";
  os::write_file(path, content);
  if (earlier.empty()) return;
  // Never wrapped, as it ends in a line to paste.
  os::write(os::Stream::err,
            (earlier == content ? fmt::format("Replaced {}, which held the same.", shell_word(path.string()))
                                : account_for_replaced(path, earlier)) +
                '\n');
}

void write_markdown(const std::filesystem::path& path, std::string text) {
  text += '\n';
  write_page(path, fmt::format("{}<!-- {} -->\n", text, signature_of(text)));
}

void write_report(const std::filesystem::path& path, std::span<const JudgedRun> runs) {
  switch (form_named_by(path).value_or(ReportForm::html)) {
    case ReportForm::html: return write_page(path, html_report(runs));
    case ReportForm::markdown: return write_markdown(path, markdown_report(runs));
    case ReportForm::csv: return write_page(path, csv_report(runs));
  }
}

Settings read_saved_answer(const std::filesystem::path& path) {
  if (!os::is_file(path) || has_report_extension(path)) return {};
  const auto content = os::read_file(path, env_file_size_limit);
  if (!is_signed(content) || trim(content) == last_line(content)) return {};
  // Its name may suggest another form than the one that it has.
  const auto name = contains(last_line(content), docker_mark) ? "docker.env" : "the saved answer";
  auto settings =
      read_env_file({content.data(), last_line(content).data()}, name).environments.back().known_settings();
  std::erase_if(settings, [](const Setting& setting) { return is_code_page_variable(setting.name); });
  return settings;
}

bool is_answer_of_tune(std::string_view content, const EnvFile& file) {
  if (contains(content, signature_start)) return true;
  const auto& environment = file.environments.back();
  const auto is_like_its_lines = [&](const Assignment& line) {
    // A copy of a whole environment may be written alike.
    if (line.name == "PATH" || !line.is_known() || line.misreading || holds_credential(line.setting()))
      return false;
    return line.syntax == Syntax::sh || line.syntax == Syntax::fish ||
           (!environment.is_record &&
            has(std::array{Syntax::sh, Syntax::fish, Syntax::powershell, Syntax::cmd}, environment.syntax));
  };
  return file.environments.size() == 1 && environment.programs.empty() &&
         std::ranges::count(file.notes, SyntaxIssue::not_an_assignment, &SyntaxNote::issue) == 0 &&
         std::ranges::all_of(environment.assignments, is_like_its_lines);
}

void save_answer(const std::filesystem::path& path, const Settings& settings, EmitForm form) {
  require_replaceable(path);
  const auto lines = emit_for_file(settings, form);
  auto signature = comment(signature_of(lines), syntax_of(form));
  if (form == EmitForm::cmd || form == EmitForm::setx) signature.insert(0, "@");
  if (form == EmitForm::docker) signature += docker_mark;
  os::write_file(path, fmt::format("{}{}\n", lines, signature));
  if (form == EmitForm::wrapper && !runs_on_windows && os::is_file(path))
    std::filesystem::permissions(path, std::filesystem::perms::owner_exec,
                                 std::filesystem::perm_options::add);
}

}  // namespace envtune::cli
