#include "run/run_file.hpp"

#include <fmt/format.h>

#include <fstream>
#include <limits>

#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/journal_file.hpp"
#include "run/records.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

constexpr std::size_t run_file_size_limit = std::size_t{1} << 30;

std::ifstream stream_of(const std::filesystem::path& path) {
  return std::ifstream(os::name_for_stream(path), std::ios::binary);
}

Journal::Writer appending_to(std::shared_ptr<os::JournalFile> file) {
  return [file = std::move(file)](std::string_view record) { file->append(record); };
}

// What is no run file is refused at its first bytes, however large it is.
std::string bytes_of_run(const std::filesystem::path& path) {
  return os::read_file(path, run_file_size_limit, [&](std::string_view start) {
    if (!contains(start.substr(0, start.find('\n')), R"("envtune")")) parse_journal(start, path);
  });
}

}  // namespace

SavedRun read_run(const std::filesystem::path& path) {
  const auto bytes = bytes_of_run(path);
  return {parse_journal(bytes, path), whole_lines(bytes).size()};
}

std::optional<Options> read_options_of(const std::filesystem::path& path) {
  std::string header;
  std::getline(stream_of(path), header);
  try {
    return parse_journal(header + '\n', path).options;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

RunOutline read_outline(const std::filesystem::path& path) {
  constexpr std::size_t launches_parsed = 2;  // They hold the choice of figures.
  const auto bytes = bytes_of_run(path);
  RunOutline outline;
  std::string kept;
  for (const auto line : split(whole_lines(bytes), '\n')) {
    if (!line.starts_with(launch_start) || ++outline.launches <= launches_parsed) (kept += line) += '\n';
  }
  outline.run = parse_journal(
      whole_lines(bytes).empty() ? bytes : kept + bytes.substr(whole_lines(bytes).size()), path);
  return outline;
}

bool is_finished(const std::filesystem::path& path) {
  auto file = stream_of(path);
  bool finished = false;
  for (std::string line; std::getline(file, line);) finished |= line.starts_with(conclusion_start);
  return finished;
}

bool holds_anything(const std::filesystem::path& path) {
  if (!os::is_file(path)) return false;
  auto file = stream_of(path);
  if (!file) return true;
  std::string start(header_start.size(), '\0');
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  const bool torn_header =
      header_start.starts_with(start) && file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').eof();
  return !torn_header;
}

Journal create_run_file(Run run) {
  const auto file = std::make_shared<os::JournalFile>(run.path);
  // Asked under the lock, so that only one of two runs started together gets the file.
  if (holds_anything(run.path)) {
    throw UsageError(
        fmt::format("'{}' exists, and a run file is never overwritten. Name another with --out, or "
                    "add --resume to continue it.",
                    printable(run.path.string())));
  }
  file->truncate(0);
  const auto path = run.path;
  try {
    return Journal::start(std::move(run), appending_to(file));
  } catch (const SystemError&) {
    if (os::is_file(path)) os::remove_file(path);
    throw;
  }
}

Journal reopen_run_file(SavedRun saved) {
  const auto path = saved.run.path;
  const auto file = std::make_shared<os::JournalFile>(path);
  if (os::facts_of_file(path).value_or(os::FileFacts{}).size != saved.size) saved = read_run(path);
  file->truncate(saved.size);
  return {std::move(saved.run), appending_to(file)};
}

}  // namespace envtune
