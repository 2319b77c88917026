#pragma once

#include <chrono>
#include <set>
#include <string>
#include <vector>

#include "os/process.hpp"
#include "support/sandbox.hpp"
#include "trace/tracer.hpp"

namespace envtune::test {

using Readers = std::set<std::string>;

struct Traced {
  os::Captured output;
  Trace trace;

  [[nodiscard]] const TracedVariable& operator[](const std::string& name) const {
    return trace.variables.at(name);
  }
};

inline Traced run_traced(const std::vector<std::string>& argv, const Settings& settings = {}) {
  const auto environment = Environment{{{"PATH", "/usr/bin:/bin"}}}.with(settings);
  const Tracer tracer(environment);
  auto output = os::capture(
      {.argv = argv, .environment = environment.with(tracer.settings()), .timeout = std::chrono::minutes(2)});
  return {std::move(output), tracer.read(argv.front())};
}

inline Trace trace_of_logs(const std::vector<std::string>& contents, const Environment& launched_with = {}) {
  const os::TemporaryDirectory folder;
  std::vector<std::filesystem::path> logs;
  for (const auto& content : contents)
    os::write_file(logs.emplace_back(folder.path() / std::to_string(logs.size())), content);
  return read_trace_logs(logs, launched_with);
}

}  // namespace envtune::test
