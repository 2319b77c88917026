#include "run/changes.hpp"

#include <algorithm>

#include "run/baseline_change.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

using Changes = std::vector<Change>;
using ChangeKind = Change::Kind;

void add_if_other(Changes& changes, ChangeKind kind, std::string name, std::string then, std::string now) {
  const auto known = [](std::string text) {
    return text.empty() ? std::nullopt : std::optional(std::move(text));
  };
  if (then != now) changes.push_back({kind, std::move(name), known(std::move(then)), known(std::move(now))});
}

std::vector<std::string> of_visible_devices(const Inventory& inventory, std::string Device::*field) {
  std::vector<std::string> texts;
  for (const auto& device : inventory.devices) {
    if (device.is_visible() && !(device.*field).empty()) texts.push_back(device.*field);
  }
  std::ranges::sort(texts);
  return texts;
}

std::string drivers_of(const Inventory& inventory) {
  auto versions = of_visible_devices(inventory, &Device::driver_version);
  versions.erase(std::unique(versions.begin(), versions.end()), versions.end());
  return join_words(versions);
}

void add_devices(Changes& changes, const Inventory& then, const Inventory& now) {
  add_if_other(changes, ChangeKind::driver, "driver", drivers_of(then), drivers_of(now));
  const auto models = of_visible_devices(then, &Device::name);
  if (models != of_visible_devices(now, &Device::name)) {
    add_if_other(changes, ChangeKind::device, "devices", join_words(models),
                 join_words(of_visible_devices(now, &Device::name)));
    return;
  }
  add_if_other(changes, ChangeKind::device, "cards", join_words(of_visible_devices(then, &Device::uuid)),
               join_words(of_visible_devices(now, &Device::uuid)));
}

// What only one run loaded is left out, since a program that is ended early is not seen to load everything.
void add_libraries(Changes& changes, const std::vector<Library>& then, const std::vector<Library>& now) {
  for (const auto& library : now) {
    const auto before = std::ranges::find(then, library.name, &Library::name);
    if (before != then.end() && *before != library)
      changes.push_back({ChangeKind::library, library.name, before->version, library.version});
  }
}

// By name alone, as the program may be found in another folder.
void add_files(Changes& changes, const std::vector<FileDigest>& then, const std::vector<FileDigest>& now) {
  for (const auto& file : then) {
    const auto has_its_name = [&](const FileDigest& it) {
      return it.path.filename() == file.path.filename();
    };
    const auto is_unchanged = [&](const FileDigest& it) {
      return has_its_name(it) && it.digest == file.digest;
    };
    if (std::ranges::any_of(now, is_unchanged)) continue;
    const auto after = std::ranges::any_of(now, has_its_name) ? std::optional<std::string>("") : std::nullopt;
    changes.push_back({ChangeKind::file, file.path.string(), "", after});
  }
}

std::optional<std::string> recorded_value(const Segment& segment, const std::string& name) {
  if (has_name(segment.fingerprints, name)) return std::string(unrecorded_value);
  return Environment().with(segment.variables).get(name);
}

void add_variables(Changes& changes, const Run& run) {
  const auto& then = run.earlier->segment;
  const auto& now = run.segments.front();
  const auto change = baseline_change(then, as_recorded_for(then, now));
  auto names = texts_of(change.settings, &Setting::name);
  for (const auto& name : change.undisclosed) add_once(names, name);
  for (const auto& name : names)
    changes.push_back({ChangeKind::variable, name, recorded_value(then, name), recorded_value(now, name)});
  for (const auto& name : run.trace ? run.trace->newly_set : std::vector<std::string>()) {
    if (!has(names, name))
      changes.push_back({ChangeKind::variable, name, std::nullopt, std::string(unrecorded_value)});
  }
}

void add_machine(Changes& changes, const os::Machine& then, const os::Machine& now) {
  add_if_other(changes, ChangeKind::machine, "host", then.host, now.host);
  add_if_other(changes, ChangeKind::machine, "system", then.system, now.system);
  add_if_other(changes, ChangeKind::machine, "processor", then.processor, now.processor);
  add_if_other(changes, ChangeKind::machine, "cores", std::to_string(then.cores), std::to_string(now.cores));
}

}  // namespace

std::vector<Change> changes_since_earlier(const Run& run) {
  const auto& earlier = *run.earlier;
  const auto& program = run.options.program;
  const auto& now = run.segments.front();
  Changes changes;
  add_devices(changes, earlier.segment.devices, now.devices);
  if (run.trace) add_libraries(changes, earlier.libraries, run.trace->libraries);
  add_files(changes, earlier.files, program.files);
  add_variables(changes, run);
  add_machine(changes, earlier.segment.machine, now.machine);
  add_if_other(changes, ChangeKind::folder, "folder", earlier.directory.string(), program.directory.string());
  add_if_other(changes, ChangeKind::envtune, "envtune", earlier.segment.version, now.version);
  return changes;
}

}  // namespace envtune
