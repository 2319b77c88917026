#include "cli/runs/replaced_page.hpp"

#include <fmt/format.h>

#include "cli/runs/run_files.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "report/page/documents.hpp"
#include "report/page/named_runs.hpp"
#include "run/run_file.hpp"
#include "strategy/replay.hpp"
#include "text/hash.hpp"
#include "text/paths.hpp"
#include "text/strings.hpp"

namespace envtune::cli {
namespace {

// Another run may have taken the file's name since.
bool is_source_of(const std::filesystem::path& file, std::string_view report) {
  try {
    auto run = read_run(file).run;
    // A CSV report has no dates, and names only the first of its shards.
    if (is_csv_report(report)) {
      const JudgedRun judged = judge(std::move(run));
      const auto rows = csv_report({&judged, 1});
      return !judged.run.options.shard && contains(report, rows.substr(rows.find('\n')));
    }
    return contains(report, run.segments.front().started) &&
           (run.options.shard || contains(report, std::to_string(run.options.seed)));
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::optional<std::filesystem::path> find_source(const std::filesystem::path& named,
                                                 const std::filesystem::path& page, std::string_view report) {
  auto places = saved_runs();
  places.insert(places.begin(), {named, named.filename(), page.parent_path() / named.filename()});
  const auto found = std::ranges::find_if(places, [&](const std::filesystem::path& place) {
    return place.filename() == named.filename() && os::is_file(place) && is_source_of(place, report);
  });
  return found == places.end() ? std::nullopt : std::optional(os::full_path(*found));
}

std::filesystem::path with_suffix(std::filesystem::path file, std::string_view suffix) {
  return file.replace_filename(
      fmt::format("{}-{}{}", file.stem().string(), suffix, file.extension().string()));
}

std::filesystem::path unused_name_beside(const std::filesystem::path& page) {
  auto name = with_suffix(page, "earlier");
  for (int number = 2; os::is_file(name); ++number)
    name = with_suffix(page, fmt::format("earlier-{}", number));
  return name;
}

std::optional<std::string> command_that_writes(const std::filesystem::path& page, std::string_view report) {
  const auto names = run_files_named_in(report);
  if (names.empty()) return std::nullopt;
  std::vector<std::string> words{"envtune", "report"};
  for (const auto& name : names) {
    const auto source = find_source(path_from(name), page, report);
    if (!source) return std::nullopt;
    words.push_back(source->string());
  }
  words.insert(words.end(), {"-o", unused_name_beside(page).string()});
  return shell_line(words);
}

std::string keep_copy(const std::filesystem::path& page, std::string_view content) {
  try {
    const auto folder = os::full_path(os::state_directory(os::current_environment())) / "replaced";
    const auto copy =
        folder / with_suffix(page.filename(), fmt::format("{:08x}", murmur_hash(content) >> 32));
    os::create_private_directory(folder);
    os::write_file(copy, content);
    return "A copy of the earlier one is kept as\n  " + shell_word(copy.string());
  } catch (const std::runtime_error& error) {
    return fmt::format("No copy of the earlier one could be kept: {}", error.what());
  }
}

}  // namespace

std::string account_for_replaced(const std::filesystem::path& page, std::string_view earlier) {
  const auto command = command_that_writes(page, earlier);
  return fmt::format("Replaced {}. {}", shell_word(page.string()),
                     command ? "To get the earlier one again:\n  " + *command : keep_copy(page, earlier));
}

}  // namespace envtune::cli
