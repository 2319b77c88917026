// What the systems share. posix/ and windows/ have the rest of Tracer.
#include "trace/tracer.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "environment/platform.hpp"
#include "errors.hpp"
#include "os/host.hpp"
#include "os/paths.hpp"
#include "text/unicode.hpp"
#include "trace/protocol.hpp"

namespace envtune {

std::filesystem::path Tracer::required(const std::filesystem::path& installed) {
  if (os::is_present(installed)) return installed;
  throw std::runtime_error(fmt::format("tracing needs '{}', which is missing. Install envtune again.",
                                       printable(installed.string())));
}

void Tracer::start_log() const {
  for (const auto* name : {trace_protocol::log_file, trace_protocol::intact_file})
    os::write_file(folder_.path() / name, "");
}

Setting Tracer::prepended(const std::string& name, const std::string& item) const {
  const auto rest = environment_.get(name).value_or("");
  return {name, rest.empty() ? item : item + folder_list_separator + rest};
}

Trace Tracer::read(std::string_view program) const {
  auto logs = os::files_in(folder_.path());
  std::erase_if(
      logs, [](const auto& file) { return !file.filename().string().starts_with(trace_protocol::log_file); });
  auto trace = read_trace_logs(logs, environment_);
  if (auto file = os::find_program(program, environment_)) trace.program_files.insert(std::move(*file));
  trace.lost_records = !os::is_present(folder_.path() / trace_protocol::intact_file);
  trace.misses_compiled_reads = runs_on_windows;
  return trace;
}

os::Exit exit_of_program(os::Exit exit, const Trace& trace) {
  if (trace.start_error) return {.kind = os::Exit::Kind::not_started, .code = *trace.start_error};
  std::erase(exit.daemons, trace_protocol::debugger_file);
  return exit;
}

void require_whole(const Trace& trace) {
  if (!trace.lost_records) return;
  throw SystemError(fmt::format(
      "the trace is incomplete, because its log could not be written: the temporary folder's disk is full, "
      "or a limit on file size or open files was reached. Make room or set {}, and try again.",
      runs_on_windows ? "TMP" : "TMPDIR"));
}

}  // namespace envtune
