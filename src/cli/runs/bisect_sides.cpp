#include "cli/runs/bisect_sides.hpp"

#include <fmt/format.h>

#include "cli/env_files.hpp"
#include "cli/name_spellings.hpp"
#include "cli/runs/launch_options.hpp"
#include "cli/runs/progress_line.hpp"
#include "cli/runs/setting_words.hpp"
#include "devices/observe.hpp"
#include "environment/placeholders.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/paths.hpp"
#include "run/withheld.hpp"
#include "strategy/bisect/disclosure.hpp"
#include "strategy/bisect/mask_survey.hpp"
#include "strategy/plan/candidates.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

constexpr std::string_view way_out = "or repeat the first command with --resume.";

// Gives the spellings of the names on both sides.
NameSpellings read_sides(const SideSources& sources, bool ignore_masks, const Catalogue& catalogue,
                         Session& session) {
  NameSpellings spellings(catalogue, session.baseline);
  const auto good = read_side(sources, Side::good, spellings);
  const auto bad = read_side(sources, Side::bad, spellings);
  session.sides = bisect::make_sides(spellings.of(session.baseline), good, bad, catalogue, ignore_masks);
  session.baseline = session.sides->good;
  hide_sides(session);
  return spellings;
}

SideSources side_sources(const Arguments& arguments) {
  SideSources sources;
  for (const auto& file : arguments.all("good")) sources.good.emplace_back(file);
  for (const auto& file : arguments.all("bad")) sources.bad.emplace_back(file);
  sources.parts = arguments.all("part");
  if (sources.parts.size() > 2)
    throw UsageError(
        "give --part once for both sides, or twice: first the good side's, then the bad side's.");
  return sources;
}

void reject_files_without_option(const Arguments& arguments) {
  for (const auto& word : arguments.words()) {
    if (contains(word, "=") || !os::is_file(word)) continue;
    throw UsageError(
        fmt::format("say which environment '{}' is: write --good or --bad before it.", printable(word)));
  }
}

void require_one_value_each(const Settings& settings) {
  for (const auto& values : alternatives_by_name(settings)) {
    if (values.size() == 1) continue;
    throw UsageError(
        fmt::format("the bad side has one value of {}, and {} are given for it. To compare several, use try.",
                    printable(values.front().name), values.size()));
  }
}

}  // namespace

// A file with one environment is taken whole, as when a service is compared with what env printed.
std::optional<bisect::SideFile> read_side(const SideSources& sources, Side side, NameSpellings& spellings) {
  const auto& [good, bad, parts] = sources;
  const auto& paths = side == Side::good ? good : bad;
  if (paths.empty()) return std::nullopt;
  const auto files = read_env_files(texts_of(paths, [](const auto& path) { return path.string(); }));
  auto environments = environments_in(files, std::nullopt);
  if (!parts.empty() && environments.size() > 1)
    environments = parts_of(files, side == Side::good ? parts.front() : parts.back());
  bisect::SideFile file;
  file.environment = one_environment_of(std::move(environments));
  file.settings = spellings.of(settings_set_by(file.environment));
  for (const auto& one : files) std::ranges::copy(one.inclusions, std::back_inserter(file.inclusions));
  return file;
}

// The good side first, which fixes the numbers that tell two hidden values apart.
void hide_sides(Session& session) {
  for (const auto* side : {&session.sides->good, &session.sides->bad}) {
    for (const auto& [name, value] : side->variables) session.credentials.hide({name, value});
  }
}

Settings differences_within_limit(const bisect::Sides& sides, const Catalogue& catalogue) {
  auto differences = bisect::differences_between(sides, catalogue);
  if (differences.size() > most_candidates) {
    throw UsageError(fmt::format("the two environments differ in {} variables, and the limit is {}.",
                                 differences.size(), most_candidates));
  }
  return differences;
}

void require_withheld_values(const Options& options, const bisect::Sides& sides) {
  std::vector<std::string> changed;
  for (const auto& stored : options.given) {
    if (is_withheld(stored) && withheld({stored.name, sides.bad.get(stored.name)}) != stored)
      changed.push_back(printable(stored.name));
  }
  if (changed.empty()) return;
  throw UsageError(fmt::format(
      "the {} environment no longer has the same {}, and the run file does not hold such values. Resume "
      "from the shell and with the files that the run began with, {}",
      options.mode == Mode::bisect ? "bad" : "new", join_words(changed), way_out));
}

void take_sides(const Arguments& arguments, const Catalogue& catalogue, Options& options, Session& session) {
  reject_files_without_option(arguments);
  auto typed = read_settings(arguments, catalogue, session.baseline);
  const auto parameters = parameter_values(arguments);
  require_one_value_each(typed);
  require_one_value_each(parameters);
  options.sides = side_sources(arguments);
  typed = read_sides(options.sides, options.ignore_masks, catalogue, session).of(typed);
  for (auto* files : {&options.sides.good, &options.sides.bad}) {
    for (auto& file : *files) file = os::full_path(file);
  }

  auto& sides = *session.sides;
  sides.bad = sides.bad.with(typed);
  for (const auto& setting : typed) session.credentials.hide(setting);
  options.given = bisect::stored_differences(differences_within_limit(sides, catalogue), typed, catalogue,
                                             session.credentials);
  for (const auto& parameter : parameters) options.given.push_back(session.credentials.hide(parameter));
}

void restore_sides(const Options& options, const Catalogue& catalogue, Session& session) {
  try {
    read_sides(options.sides, options.ignore_masks, catalogue, session);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{}\nThe run file does not hold the two environments. Restore their files, {}",
                    error.what(), way_out));
  }
  require_withheld_values(options, *session.sides);
}

Environment where_found(const Program& program, const bisect::Sides& sides) {
  const auto name = fill_text(program.words.front(), program.parameters);
  for (const auto* side : {&sides.good, &sides.bad}) {
    if (name == suite_word || os::find_program(name, *side)) return *side;
  }
  return os::current_environment();
}

std::vector<Variation> check_masks(const Options& options, const Catalogue& catalogue,
                                   const Environment& baseline, const Inventory& devices) {
  auto surveyed = options;
  if (options.mode != Mode::bisect) surveyed.given.clear();  // The planner sees to candidates.
  auto survey =
      bisect::survey_masks(surveyed, catalogue, os::current_environment(), baseline, devices, observe_again);
  for (const auto& warning : survey.warnings) ProgressLine().warning(warning);
  return std::move(survey.hiding_every_gpu);
}

}  // namespace envtune::cli
