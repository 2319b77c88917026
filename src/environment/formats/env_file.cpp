#include "environment/formats/env_file.hpp"

#include <algorithm>
#include <set>

#include "text/strings.hpp"

namespace envtune {

void FileEnvironment::add_command(StartedCommand command) {
  constexpr std::size_t most_commands = 64;
  constexpr std::size_t most_bytes = 4096;
  std::size_t bytes = 0;
  auto& words = command.words;
  const auto is_past_limit = [&](const std::string& word) { return (bytes += word.size() + 1) > most_bytes; };
  words.erase(std::ranges::find_if(words, is_past_limit), words.end());
  if (!words.empty() && commands.size() < most_commands) commands.push_back(std::move(command));
}

std::vector<Assignment> FileEnvironment::as_set() const {
  std::vector<Assignment> effective;
  for (const auto& assignment : assignments) {
    if (assignment.misreading && !assignment.misreading->actual) continue;
    effective.push_back(assignment);
    if (!assignment.misreading) continue;
    // A reader that sets the text just as it is written has computed nothing.
    if (assignment.misreading->actual == assignment.value) effective.back().computed = false;
    effective.back().value = assignment.misreading->actual;
  }
  return effective;
}

std::vector<Assignment> FileEnvironment::last_of_each(std::vector<Assignment> among) const {
  std::vector<Assignment> last;
  std::set<std::string> seen;
  std::ranges::reverse(among);
  for (auto& assignment : among) {
    if (windows) assignment.name = upper(assignment.name);
    if (seen.insert(assignment.name).second) last.push_back(std::move(assignment));
  }
  std::ranges::reverse(last);
  return last;
}

Settings FileEnvironment::known_settings() const {
  Settings settings;
  for (const auto& assignment : last_of_each(as_set())) {
    if (assignment.is_known()) settings.push_back(assignment.setting());
  }
  return settings;
}

bool Inclusion::names(std::string_view file) const {
  const auto last_part = [](std::string_view whole) { return whole.substr(whole.find_last_of("/\\") + 1); };
  return last_part(path) == last_part(file);
}

FileEnvironment recorded_environment(std::vector<Assignment> assignments) {
  FileEnvironment environment{.assignments = std::move(assignments), .is_record = true};
  Environment listed;
  for (const auto& assignment : environment.assignments)
    listed.apply({upper(assignment.name), assignment.value});
  environment.windows = lower(trim(listed.get("OS").value_or(""))) == "windows_nt";
  environment.syntax = environment.windows ? Syntax::cmd : Syntax::sh;
  environment.is_whole = listed.has("PATH") && listed.has(environment.windows ? "SYSTEMROOT" : "HOME");
  return environment;
}

FileEnvironment recorded_environment(const Environment& environment) {
  std::vector<Assignment> assignments;
  for (const auto& [name, value] : environment.variables) assignments.push_back({name, value});
  return recorded_environment(std::move(assignments));
}

}  // namespace envtune
