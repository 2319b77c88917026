#include "cli/runs/run_files.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <map>
#include <random>

#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/host.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "run/run_file.hpp"
#include "text/hash.hpp"
#include "text/paths.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

std::filesystem::path runs_folder() { return os::state_directory(os::current_environment()); }

// Of a file that holds the path of a run.
constexpr std::string_view pointer_prefix = "elsewhere-";

// Empty for what is no run. Version 1.0.0 pointed to runs with links.
std::filesystem::path run_named_by(const std::filesystem::path& entry) {
  if (const auto target = os::target_of_link(entry)) return *target;
  if (entry.extension() == ".jsonl") return entry;
  return path_from(entry.filename().string().starts_with(pointer_prefix) ? os::text_of(entry) : "");
}

}  // namespace

std::string timestamp() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

std::filesystem::path new_run_path(std::string_view command) {
  const auto folder = os::full_path(runs_folder());
  try {
    os::create_private_directory(folder);
  } catch (const std::filesystem::filesystem_error& error) {
    throw UsageError(fmt::format("cannot create '{}' for the run file: {}. Name another place with --out.",
                                 printable(folder.string()), error.code().message()));
  }
  // The random part keeps apart runs that start in the same second, as those of a job array do.
  return folder / fmt::format("{:%Y%m%d-%H%M%S}-{}-{:06x}.jsonl", fmt::gmtime(std::time(nullptr)), command,
                              std::random_device{}() & 0xffffff);
}

void remember_run(const std::filesystem::path& path) {
  try {
    const auto folder = runs_folder();
    os::create_private_directory(folder);
    // Not a link, which only an administrator can make on Windows.
    const auto pointer = folder / fmt::format("{}{:016x}", pointer_prefix, murmur_hash(path.string()));
    if (!os::target_of_link(pointer)) os::write_file(pointer, path.string());
  } catch (const std::runtime_error&) {
    // A compute node may have no home to write to.
  }
}

std::vector<std::filesystem::path> saved_runs() {
  std::multimap<std::chrono::system_clock::time_point, std::filesystem::path, std::greater<>> by_time;
  for (const auto& entry : os::files_in(runs_folder())) {
    const auto path = run_named_by(entry);
    const auto facts = os::facts_of_file(path);
    if (facts && holds_anything(path)) by_time.emplace(facts->written, path);
  }
  std::vector<std::filesystem::path> paths;
  for (const auto& [time, path] : by_time) add_once(paths, path);
  return paths;
}

std::filesystem::path latest_run() {
  if (const auto runs = saved_runs(); !runs.empty()) return runs.front();
  throw UsageError(fmt::format("there is no run in '{}'. Name a run file, or start one with envtune try.",
                               printable(runs_folder().string())));
}

}  // namespace envtune::cli
