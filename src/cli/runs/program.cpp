#include "cli/runs/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "cli/console.hpp"
#include "environment/placeholders.hpp"
#include "environment/platform.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/host.hpp"
#include "os/open_file.hpp"
#include "os/paths.hpp"
#include "os/standard_input.hpp"
#include "text/hash.hpp"
#include "text/paths.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

// Data and outputs are left out, since launches may well change them. So are binaries that --prepare may
// build.
bool is_code(const std::filesystem::path& file, const std::optional<std::string>& word_before,
             bool with_binaries) {
  constexpr std::array extensions{".py", ".sh", ".bash", ".js",  ".mjs", ".pl", ".rb",
                                  ".r",  ".jl", ".lua",  ".ps1", ".bat", ".cmd"};
  constexpr std::array interpreters{"sh",      "bash", "dash", "zsh",  "python",
                                    "pythonw", "py",   "perl", "ruby", "node"};
  if (!os::is_file(file) || word_before == "-o") return false;
  std::string start(4, '\0');
  std::ifstream(os::name_for_stream(file), std::ios::binary).read(start.data(), std::ssize(start));
  const auto extension = lower(file.extension().string());
  if (start == "\177ELF" || (start.starts_with("MZ") && has(std::array{".exe", ".com", ".dll"}, extension)))
    return with_binaries;
  const auto interpreter = program_named_by(word_before.value_or(""));
  return !word_before || start.starts_with("#!") || has(extensions, extension) ||
         has(interpreters, interpreter.substr(0, interpreter.find_first_of("0123456789.")));
}

// What `python -m MODULE` runs, if that is the user's own and not an installed package.
std::string file_of_module(std::string module) {
  std::ranges::replace(module, '.', '/');
  return module + (os::is_folder(module) ? "/__main__.py" : ".py");
}

}  // namespace

std::vector<std::string> words_and_their_parts(const Program& program) {
  std::vector<std::string> parts;
  auto words = fill_words(program.words, program.parameters);
  if (program.server) words.push_back(program.server->command);
  for (const auto& word : words) {
    parts.push_back(word);
    if (!contains(word, " ")) continue;
    for (const auto part : split(word, ' ')) parts.emplace_back(part.substr(0, part.find(';')));
  }
  return parts;
}

void require_startable(const Program& program, const Environment& baseline) {
  if (program.words.front() != suite_word)
    os::require_program(fill_text(program.words.front(), program.parameters), baseline);
  if (!program.input) return;
  const auto shown = printable(program.input->string());
  if (os::is_pipe(*program.input)) {
    throw UsageError(
        fmt::format("--input '{}' is a pipe, which only the first launch could read. Save its data to a "
                    "file, and name that.",
                    shown));
  }
  if (!os::OpenFile(*program.input, os::OpenFile::Use::read) || os::is_folder(*program.input))
    throw UsageError(fmt::format("cannot read the --input file '{}'. Check its name.", shown));
}

void enter_folder(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::current_path(directory, error);
  if (error) {
    throw UsageError(
        fmt::format("cannot enter '{}', where this run was made: {}. Restore it, or start a new run.",
                    printable(directory.string()), error.message()));
  }
}

void take_standard_input(Program& program) {
  program.input = os::input_file();
  if (program.input) return;
  // The other end of a pipe starts when envtune does, and needs a moment to write: longer, if it is a command
  // that may be fetching or unpacking the data.
  require_silent_input(Seconds(0.25));
  if (os::input_comes_from_pipeline()) require_silent_input(Seconds(5));
}

void require_silent_input(Seconds patience) {
  if (!os::input_holds_data(patience)) return;
  throw UsageError(fmt::format(
      "stdin holds data that can be read only once, and the program is launched many times. Save the data to "
      "a file and name it with --input FILE or, if it is not for the program, add {}",
      runs_on_windows ? "--input null" : "</dev/null"));
}

std::vector<FileDigest> digest_program_files(const Program& program, const Environment& baseline) {
  if (program.words.front() == suite_word) return {};
  auto words = words_and_their_parts(program);
  words.front() = os::find_program(words.front(), baseline).value_or("").string();
  std::vector<FileDigest> files;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto word_before = i == 0 ? std::nullopt : std::optional(words[i - 1]);
    const auto file = word_before == "-m" && !words[i].ends_with(".py") ? file_of_module(words[i]) : words[i];
    if (is_code(file, word_before, !program.prepare))
      files.push_back({file, digest_of_file(os::name_for_stream(file))});
  }
  if (program.input && !program.prepare && os::is_file(*program.input))
    files.push_back({*program.input, digest_of_file(os::name_for_stream(*program.input))});
  return files;
}

std::optional<std::filesystem::path> changed_file(const Program& program) {
  for (const auto& [path, digest] : program.files) {
    if (digest_of_file(os::name_for_stream(os::full_path(path, program.directory))) != digest) return path;
  }
  return std::nullopt;
}

const KnownProgram* known_program(const Program& program, const Catalogue& catalogue) {
  for (const auto& word : words_and_their_parts(program)) {
    for (const auto& known : catalogue.facts().programs) {
      if (has(known.names, program_named_by(word))) return &known;
    }
  }
  return nullptr;
}

void apply_known_program(Options& options, const Catalogue& catalogue, const Environment& baseline) {
  auto& program = options.program;
  const auto* known = known_program(program, catalogue);
  if (known == nullptr) return;
  for (const int status : known->ok_exit) add_once(program.ok_exit, status);
  const auto words = words_and_their_parts(program);
  const auto is_given = [&](const std::string& it) {
    return has(words, it) || baseline.has(it) || has_name(options.given, it);
  };
  if (std::ranges::any_of(known->unless, is_given)) return;
  for (const auto& word : known->set_for_repeats) program.set_for_repeats.push_back(parse_setting(word));
  if (!known->when_repeated.empty()) note(known->when_repeated);
}

}  // namespace envtune::cli
