#include "environment/formats/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "environment/formats/paste.hpp"
#include "environment/formats/readers.hpp"
#include "errors.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

using Reader = EnvFile (*)(std::string_view);

struct Format {
  Reader read;
  const char* names;  ///< A pattern for the file's name, in small letters.
  bool (*is_of_format)(std::string_view);
};

EnvFile refuse_python(std::string_view /*text*/) {
  throw UsageError(
      "it is a Python program, and only running that could tell what it sets. Give the file that starts it, "
      "or save your variables: env > env.txt");
}

// Records come first, because they quote what other kinds hold. Of the others, the most distinctive do.
constexpr std::array formats{
    Format{read_program_log, nullptr, is_program_log},
    Format{read_windows_listing, nullptr, is_windows_listing},
    Format{read_json_file, R"(.*\.(jsonc?|code-workspace))", is_json_file},
    Format{read_dockerfile, R"((.*\.)?(docker|container)file([.-].*)?)", is_dockerfile},
    Format{read_systemd_properties, nullptr, is_systemd_properties},
    Format{read_systemd_unit, R"(.*\.(service|container)|override\.conf)", is_systemd_unit},
    Format{read_yaml_file, R"(.*\.ya?ml)", is_yaml_file},
    Format{read_env_output, nullptr, is_env_output},
    Format{read_powershell_script, R"(.*\.psm?1)", is_powershell_script},
    Format{read_batch_file, R"(.*\.(bat|cmd))", is_batch_file},
    Format{read_fish_script, R"(.*\.fish)", is_fish_script},
    Format{
        read_sh_script,
        R"(.*\.(sh|bash|zsh|sbatch|slurm|pbs|lsf|command)|\.?(bashrc|zshrc|zshenv|envrc|(bash_|z|x)?profile))",
        is_sh_script},
    Format{refuse_python, R"(.*\.(py|ipynb))", nullptr},
    Format{read_docker_env_file, R"(env\.list|docker\.env|\.env\.docker)", nullptr}};

bool has_dotenv_name(const std::string& name) { return name.ends_with(".env") || name.starts_with(".env."); }

/// Null where the name tells nothing.
Reader reader_by_name(std::string_view name) {
  // Windows' Notepad adds .txt, and so do people who attach a file to a report.
  if (name.ends_with(".txt")) name.remove_suffix(4);
  for (const auto& format : formats) {
    if (format.names != nullptr && Pattern(format.names).matches_whole(name)) return format.read;
  }
  return nullptr;
}

Reader reader_by_content(std::string_view text, bool is_named_dotenv = false) {
  if (text.starts_with("#!")) return is_fish_script(text) ? read_fish_script : read_sh_script;
  for (const auto& format : formats) {
    // In a .env file, the words after a space are part of a value, and one line for fish makes no script.
    if (is_named_dotenv && (format.read == read_sh_script || format.read == read_fish_script)) continue;
    if (format.is_of_format != nullptr && format.is_of_format(text)) return format.read;
  }
  return read_dotenv;
}

/// The other readers skip a line that is not for them.
bool trips_over_prose(Reader reader) {
  return reader == read_json_file || reader == read_yaml_file || reader == read_dockerfile;
}

/// A file that is quoted in a message or printed in a terminal. `for_whole` is the reader of all the text.
std::optional<EnvFile> read_pasted_block(std::string_view text, Reader for_whole) {
  if (for_whole == read_program_log || for_whole == read_windows_listing || for_whole == read_env_output)
    return std::nullopt;
  for (const auto& block : pasted_blocks(text)) {
    const auto by_name = reader_by_name(lower(block.file_name));
    const auto reader = by_name != nullptr ? by_name : reader_by_content(block.text);
    const bool is_wanted = trips_over_prose(reader) ? contains_ignoring_case(block.text, "env")
                                                    : for_whole == read_dotenv && reader != read_dotenv &&
                                                          contains(block.text, "=");
    if (!is_wanted) continue;
    EnvFile file;
    try {
      file = reader(std::string(block.first_line - 1, '\n').append(block.text));
    } catch (const UsageError&) {
      continue;  // Programs print JSON and YAML of all kinds.
    }
    if (std::ranges::count(text, '=') > std::ranges::count(block.text, '=')) {
      const auto lines = split(block.text.substr(0, block.text.size() - 1), '\n').size();
      file.kind += fmt::format(" (only lines {} to {})", block.first_line, block.first_line + lines - 1);
    }
    return file;
  }
  return std::nullopt;
}

/// Gives a list the syntax of the place where its fixes go.
void settle_list(EnvFile& file, const std::string& name, std::string_view text) {
  auto& list = file.environments.front();
  if (has_dotenv_name(name)) {
    // Under any other name it may as well be a copy of a terminal, whose fixes are pasted there.
    list.syntax = Syntax::dotenv;
    list.is_record = false;
  } else if (const auto shell = windows_shell_of_list(text)) {
    list.syntax = *shell;
    list.windows = true;
    file.notes.clear();
  }
}

void require_text(std::string_view text) {
  if (has(text.substr(0, 2), '\0'))
    throw UsageError("it seems to be UTF-16 without a byte order mark. Save it again as UTF-8.");
  // What env -0 prints begins with an assignment. Many a program ends with a NUL too.
  if (has(text, '\0') && (!text.ends_with('\0') || text.find('\0') < text.find('=')))
    throw UsageError("it is not a text file.");
  if (has(trim(text), '\r') && !has(text, '\n') && !has(text, '\0'))
    throw UsageError("its lines end in a bare CR, which no shell reads. Save it again with LF line endings.");
}

/// What a shell would stumble over, although envtune does not.
void note_how_it_was_saved(EnvFile& file, std::string_view bytes, std::string_view text, Reader reader) {
  if (reader != read_sh_script && reader != read_dotenv && reader != read_batch_file) return;
  if (bytes.starts_with(utf8_mark)) file.notes.insert(file.notes.begin(), {SyntaxIssue::byte_order_mark, 1});
  if (is_utf16(bytes)) file.notes.insert(file.notes.begin(), {SyntaxIssue::utf16, 1});
  const auto first_crlf = text.find("\r\n");
  if (reader == read_sh_script && first_crlf != std::string_view::npos) {
    const auto lines_before = static_cast<std::size_t>(std::ranges::count(text.substr(0, first_crlf), '\n'));
    file.notes.push_back({SyntaxIssue::carriage_return, lines_before + 1});
  }
}

EnvFile read_any_kind(std::string_view bytes, const std::string& name) {
  const auto text = decoded_text(bytes);
  require_text(text);
  const auto with_lf = boost::replace_all_copy(text, "\r\n", "\n");
  const auto by_name = text.ends_with('\0') ? read_env_output : reader_by_name(name);
  const auto reader = by_name != nullptr ? by_name : reader_by_content(with_lf, has_dotenv_name(name));
  if (by_name == nullptr && !has_dotenv_name(name)) {
    if (auto file = read_pasted_block(with_lf, reader)) return std::move(*file);
  }
  auto file = reader(reader == read_dotenv || reader == read_env_output ? text : with_lf);
  note_how_it_was_saved(file, bytes, text, reader);
  if (reader == read_dotenv) settle_list(file, name, with_lf);
  return file;
}

void require_within_limits(std::span<const FileEnvironment> environments) {
  environment_limit.require(environments.size());
  std::size_t assignments = 0;
  for (const auto& environment : environments) assignments += environment.assignments.size();
  assignment_limit.require(assignments);
}

/// `above` on top of `below`. What describes the program comes from the one that has it.
FileEnvironment stacked(const FileEnvironment& below, const FileEnvironment& above) {
  const bool above_leads = !above.name.empty() || above.container || !above.programs.empty() ||
                           (below.name.empty() && !below.container && below.programs.empty());
  auto both = above_leads ? above : below;
  both.assignments.clear();
  for (const auto* layer : {&below, &above}) {
    for (auto assignment : layer->assignments) {
      assignment.syntax = layer->is_record ? layer->syntax : assignment.syntax.value_or(layer->syntax);
      both.assignments.push_back(std::move(assignment));
    }
    both.packages.insert(layer->packages.begin(), layer->packages.end());
  }
  // An override file repeats only what it changes.
  if (below.container && (!above.container || above.container->image.empty()))
    both.container = below.container;
  both.windows = below.windows || above.windows;
  both.is_whole = below.is_whole || above.is_whole;
  both.is_batch_job = below.is_batch_job || above.is_batch_job;
  return both;
}

std::vector<FileEnvironment> stacked(std::vector<FileEnvironment> below,
                                     const std::vector<FileEnvironment>& above) {
  const auto is_for_all = [](const auto& all) { return all.size() == 1 && !all.front().container; };
  if (is_for_all(above)) {
    for (auto& environment : below) environment = stacked(environment, above.front());
    return below;
  }
  const auto common = is_for_all(below) ? std::exchange(below, {}) : std::vector<FileEnvironment>();
  for (const auto& environment : above) {
    const auto same = std::ranges::find(below, environment.name, &FileEnvironment::name);
    if (!environment.name.empty() && same != below.end()) {
      *same = stacked(*same, environment);
    } else {
      below.push_back(common.empty() ? environment : stacked(common.front(), environment));
    }
  }
  return below;
}

/// Those of `files` whose env_file names `included`.
std::vector<std::string> services_taking(const EnvFile& included, std::span<const EnvFile> files) {
  std::vector<std::string> services;
  if (!included.inclusions.empty() || included.environments.front().container) return services;
  for (const auto& file : files) {
    for (const auto& inclusion : file.inclusions) {
      if (!inclusion.service.empty() && inclusion.names(included.path)) services.push_back(inclusion.service);
    }
  }
  return services;
}

}  // namespace

EnvFile read_env_file(std::string_view bytes, const std::string& path) {
  try {
    auto file = read_any_kind(bytes, lower(std::filesystem::path(path).filename().string()));
    if (file.environments.empty()) file.environments.emplace_back();
    require_within_limits(file.environments);
    file.path = path;
    for (auto& environment : file.environments) {
      environment.file = path;
      for (auto& assignment : environment.assignments) {
        assignment.file = path;
        assignment.is_editable = !environment.is_record;
      }
    }
    return file;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot take variables from {}: {}", printable(path), error.what()));
  }
}

std::vector<FileEnvironment> layered(std::span<const EnvFile> files) {
  std::vector<FileEnvironment> environments;
  for (const auto& file : files) {
    if (!services_taking(file, files).empty()) continue;
    environments =
        environments.empty() ? file.environments : stacked(std::move(environments), file.environments);
  }
  // Each goes below what is there, so the last one goes first.
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    const auto services = services_taking(*file, files);
    for (auto& environment : environments) {
      if (has(services, environment.name)) environment = stacked(file->environments.front(), environment);
    }
  }
  return environments;
}

}  // namespace envtune
