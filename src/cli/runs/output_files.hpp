#pragma once

#include <span>

#include "environment/formats/env_file.hpp"
#include "run/run.hpp"

// The files that -o, --html and --save name. envtune replaces only what it wrote itself.
namespace envtune::cli {

enum class ReportForm { html, markdown, csv };

/// By the name's extension.
std::optional<ReportForm> form_named_by(const std::filesystem::path& path);
inline bool has_report_extension(const std::filesystem::path& path) {
  return form_named_by(path).has_value();
}

/// Throws UsageError when the file has content that envtune did not write.
void require_replaceable(const std::filesystem::path& path);

/// Writes any page or report. Where it replaces one, it says so on stderr, with how to get that again.
void write_page(const std::filesystem::path& path, std::string_view content);

/// The same, with a last line by which envtune knows the file again.
void write_markdown(const std::filesystem::path& path, std::string text);

/// Markdown or CSV where the extension says so, else the page.
void write_report(const std::filesystem::path& path, std::span<const JudgedRun> runs);

/// The settings of the answer that --save wrote there before, if any.
Settings read_saved_answer(const std::filesystem::path& path);

/// Whether --save wrote it, or it holds only lines such as tune prints for a shell. `file` is `content`,
/// parsed.
bool is_answer_of_tune(std::string_view content, const EnvFile& file);

void save_answer(const std::filesystem::path& path, const Settings& settings, EmitForm form);

}  // namespace envtune::cli
