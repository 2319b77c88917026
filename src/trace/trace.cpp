#include "trace/trace.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "os/paths.hpp"
#include "text/quantity.hpp"
#include "text/strings.hpp"
#include "trace/protocol.hpp"

namespace envtune {
namespace {

using trace_protocol::Event;

/// The trace so far, and the events whose meaning depends on the rest of the log.
struct TraceBuilder {
  NameOrder order;
  Trace trace{.variables = decltype(Trace::variables)(order)};
  std::set<std::string, NameOrder> changed_after_own_read{order};
  std::set<std::string, NameOrder> started_changed{order};
  std::set<std::filesystem::path> executed;  ///< A name alone was looked for on PATH.
  std::size_t starts = 0;
  std::map<std::string, std::size_t, NameOrder> starts_at_late_change{order};
  std::map<std::string, std::size_t, NameOrder> starts_at_read{order};
  std::set<std::string> pythons;
  std::set<std::string> watched_pythons;

  void add(Event event, const std::string& library, const std::string& name) {
    switch (event) {
      case Event::started:
        trace.programs.insert(library);
        ++starts;
        break;
      case Event::python_loaded: pythons.insert(name); break;
      case Event::python_watched:
        watched_pythons.insert(name);
        ++starts;
        break;
      case Event::not_started: trace.start_error = static_cast<int>(parse_integer(name).value_or(0)); break;
      case Event::truncated: trace.truncated = true; break;
      case Event::loaded: trace.library_files.insert(name); break;
      case Event::executed:
        executed.insert(std::filesystem::path(contains(name, "/") ? library : "") / name);
        break;
      case Event::started_changed: started_changed.insert(name); break;
      case Event::read:
        trace.variables[name].read_by.insert(library);
        starts_at_read[name] = starts;
        break;
      case Event::changed: trace.variables[name].changed = true; break;
      case Event::changed_after_read:
        trace.variables[name].changed = true;
        starts_at_late_change[name] = starts;
        break;
      case Event::changed_after_own_read:
        trace.variables[name].changed = true;
        changed_after_own_read.insert(name);
        break;
    }
  }
};

}  // namespace

Trace read_trace_logs(std::span<const std::filesystem::path> logs, const Environment& launched_with) {
  TraceBuilder builder{launched_with.variables.key_comp()};
  std::string head;
  std::string name;
  for (const auto& file : logs) {
    std::ifstream log(file, std::ios::binary);
    while (std::getline(log, head, '\0') && std::getline(log, name, '\0') && !log.eof()) {
      if (!head.empty()) builder.add(static_cast<Event>(head[0]), head.substr(1), name);
    }
  }

  builder.trace.loaded = !builder.trace.programs.empty() || !builder.watched_pythons.empty();
  builder.trace.misses_python_reads = !std::ranges::includes(builder.watched_pythons, builder.pythons);
  for (const auto& program : builder.executed) {
    if (auto file = os::find_program(program.string(), launched_with))
      builder.trace.program_files.insert(std::move(*file));
  }
  // A name that was never read or written is left out, even if a child started without it.
  for (auto& [touched, variable] : builder.trace.variables) {
    variable.changed |= builder.started_changed.contains(touched);
    variable.overwritten = variable.changed && launched_with.has(touched);
    // A launcher sets a variable in good time for the programs that it starts next.
    const auto late = builder.starts_at_late_change.find(touched);
    variable.changed_after_read =
        late != builder.starts_at_late_change.end() && builder.starts_at_read[touched] <= late->second;
    // A change after the program's own read is not too late if something else reads the new value.
    variable.changed_after_read |=
        builder.changed_after_own_read.contains(touched) && variable.read_by.size() == 1;
  }
  return std::move(builder.trace);
}

const TracedVariable* Trace::find(std::string_view name) const {
  const auto found = variables.find(name);
  return found == variables.end() ? nullptr : &found->second;
}

bool Trace::seen_read(std::string_view name) const {
  const auto* variable = find(name);
  return variable != nullptr && !variable->read_by.empty();
}

std::vector<std::filesystem::path> Trace::package_folders() const {
  std::vector<std::filesystem::path> folders;
  for (const auto& file : library_files) {
    std::filesystem::path folder;
    for (const auto& part : file) {
      folder /= part;
      if (part == "site-packages" || part == "dist-packages") add_once(folders, folder);
    }
  }
  return folders;
}

bool Trace::ran_shell() const {
  constexpr std::array shells{"sh", "ash", "bash", "csh", "dash", "fish", "ksh", "tcsh", "zsh"};
  return std::ranges::any_of(shells, [&](const char* shell) { return programs.contains(shell); });
}

}  // namespace envtune
