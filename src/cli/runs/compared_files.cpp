#include "cli/runs/compared_files.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/runs/bisect_sides.hpp"
#include "environment/user_shell.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "report/phrases.hpp"
#include "run/withheld.hpp"
#include "text/hash.hpp"
#include "text/paths.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

SideSources compared_sources(const Arguments& arguments) {
  const auto files = arguments.words(2);
  const auto is_setting = [](const std::string& word) { return contains(word, "=") && !os::is_file(word); };
  if (std::ranges::any_of(files, is_setting))
    throw UsageError("compare takes two env files. For settings, write: envtune try NAME=VALUE -- COMMAND");
  if (files.size() < 2)
    throw UsageError(
        "compare needs two env files, the old and then the new: envtune compare OLD NEW -- COMMAND");
  SideSources sources{{files.front()}, {files.back()}, arguments.all("part")};
  if (sources.parts.size() > 2)
    throw UsageError("give --part once for both files, or twice: first the old one's, then the new one's.");
  return sources;
}

// What reading cannot tell is left out on both sides, and a gate would pass a change that it never measured.
[[noreturn]] void reject_unknown_difference(std::string_view cause) {
  throw UsageError(
      fmt::format("{} Write the values out, or apply each file in a shell of its own, save the variables "
                  "with {}, and compare those.",
                  cause, line_to_save_variables("FILE")));
}

void require_known_values(const FileEnvironment& one, const FileEnvironment& other) {
  const auto others = other.last_of_each(other.as_set());
  for (const auto& line : one.last_of_each(one.as_set())) {
    const auto is_alike = [&](const Assignment& it) {
      return it.setting() == line.setting() && !it.is_known();
    };
    if (line.is_known() || std::ranges::any_of(others, is_alike)) continue;
    reject_unknown_difference(
        fmt::format("the files differ in {}, and only running line {} of {} could tell its value.",
                    printable(line.name), line.line, printable(one.file)));
  }
}

void require_same_inclusions(const bisect::SideFile& one, const bisect::SideFile& other) {
  for (const auto& [line, path, service] : one.inclusions) {
    const auto digest_beside = [&name = path](const bisect::SideFile& side) {
      const auto folder = os::full_path(path_from(side.environment.file)).parent_path();
      const auto file = os::full_path(path_from(name), folder);
      return os::is_file(file) ? std::optional(digest_of_file(os::name_for_stream(file))) : std::nullopt;
    };
    const auto own = digest_beside(one);
    if (std::ranges::count(other.inclusions, path, &Inclusion::path) > 0 &&
        (!own || digest_beside(other).value_or(*own) == own))
      continue;
    reject_unknown_difference(
        fmt::format("line {} of {} takes variables from {}, which compare does not open, and the other side "
                    "has no such file or another.",
                    line, printable(one.environment.file), printable(path)));
  }
}

void require_known_differences(const bisect::SideFile& old_file, const bisect::SideFile& new_file) {
  for (const auto& [one, other] : {std::pair(&old_file, &new_file), {&new_file, &old_file}}) {
    require_known_values(one->environment, other->environment);
    require_same_inclusions(*one, *other);
  }
  if (!old_file.inclusions.empty())
    note(fmt::format("Left out on both sides, as compare opens no further file: {}",
                     printable(join(texts_of(old_file.inclusions, &Inclusion::path), ", "))));
}

void warn_of_dropped_login_names(const bisect::Sides& sides) {
  for (const auto* name : {"PATH", "HOME", "SystemRoot"}) {
    if (sides.good.has(name) && !sides.bad.has(name))
      warn(
          fmt::format("the new file drops {}, so its side runs with none. If it would get one from "
                      "elsewhere, write that into the file.",
                      name));
  }
}

Setting as_stored(const Setting& setting, Credentials& credentials) {
  const auto hidden = credentials.hide(setting);
  const bool holds_another = hidden.value && credentials.blank_known(*hidden.value) != *hidden.value;
  return holds_another ? withheld(setting) : hidden;
}

// Of the old file's values, only the changed ones are stored. What a copy of a whole environment loses is
// mostly nobody's business.
void record_baseline(const bisect::SideFile& old_file, const Catalogue& catalogue, Options& options,
                     Session& session) {
  const auto& baseline = session.sides->good;
  for (const auto& setting : options.given) {
    if (!baseline.has(setting.name)) options.baseline.push_back({setting.name, std::nullopt});
  }
  for (const auto& setting : old_file.settings) {
    const auto& name = setting.name;
    if (!bisect::can_be_varied(name) || baseline.get(name) != setting.value) continue;
    const bool is_changed_setting =
        has_name(options.given, name) &&
        (!old_file.environment.is_whole || session.sides->bad.has(name) || catalogue.find(name) != nullptr);
    if (!setting.value || (is_changed_setting && as_stored(setting, session.credentials) == setting)) {
      add_once(options.baseline, setting);
    } else {
      options.left_in_file.push_back(name);
    }
  }
}

Environment values_in_file(const SideSources& sources, Side side, NameSpellings& spellings) {
  if (std::ranges::any_of(side == Side::good ? sources.good : sources.bad, is_output_of_command)) {
    throw UsageError(
        "that compare read <(...), which cannot be read again, and its run file holds only the values that "
        "changed. Repeat the command of compare: with --resume, it carries on. For a run that recheck can "
        "take, save the output to a file first.");
  }
  try {
    return Environment().with(read_side(sources, side, spellings)->settings);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{}\nThe run file does not hold all of that file's values. Restore the file, or repeat "
                    "the command of compare: with --resume, it carries on.",
                    error.what()));
  }
}

}  // namespace

void take_compared_files(const Arguments& arguments, const Catalogue& catalogue, Options& options,
                         Session& session) {
  options.sides = compared_sources(arguments);
  NameSpellings spellings(catalogue, session.baseline);
  const auto old_file = *read_side(options.sides, Side::good, spellings);
  const auto new_file = *read_side(options.sides, Side::bad, spellings);
  require_known_differences(old_file, new_file);
  for (auto* files : {&options.sides.good, &options.sides.bad})
    files->front() = os::full_path(files->front());

  session.sides = bisect::make_compared_sides(spellings.of(session.baseline), old_file, new_file, catalogue,
                                              options.ignore_masks);
  session.baseline = session.sides->good;
  hide_sides(session);
  warn_of_dropped_login_names(*session.sides);
  for (const auto& difference : differences_within_limit(*session.sides, catalogue))
    options.given.push_back(as_stored(difference, session.credentials));
  record_baseline(old_file, catalogue, options, session);
}

void restore_baseline(const Options& options, const Catalogue& catalogue, Session& session) {
  auto& baseline = session.baseline;
  NameSpellings spellings(catalogue, baseline);
  if (!options.left_in_file.empty()) {
    const auto old_values = values_in_file(options.sides, Side::good, spellings);
    for (const auto& name : options.left_in_file) baseline.apply({name, old_values.get(name)});
  }
  baseline = baseline.with(options.baseline);
  if (!options.compares_files()) return;

  session.sides = bisect::Sides{baseline, baseline};
  const auto is_unstored = [](const Setting& it) { return is_hidden(it) || is_withheld(it); };
  if (std::ranges::any_of(options.given, is_unstored))
    session.sides->bad = values_in_file(options.sides, Side::bad, spellings);
  hide_sides(session);
  require_withheld_values(options, *session.sides);
}

}  // namespace envtune::cli
