#include <fmt/format.h>

#include "environment/credentials.hpp"
#include "environment/shell.hpp"
#include "report/next_commands.hpp"
#include "report/notes.hpp"
#include "report/page/views.hpp"
#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::page {
namespace {

std::string check_words(const CheckRule& check) {
  if (!check.enabled) return "off";
  const auto what =
      check.pattern ? "what " + shell_word(*check.pattern) + " captures"
                    : "the results that the program reports or prints, and the files that its command names";
  return check.tolerance > 0 ? fmt::format("{}, with a relative tolerance of {:g}", what, check.tolerance)
                             : what;
}

std::string early_end_words(const EarlyEnd& end) {
  std::vector<std::string> ends;
  if (end.readings) ends.push_back("after " + count_of(*end.readings, "reading"));
  if (end.after) ends.push_back(format_duration(*end.after) + " after its first reading");
  return join(ends, " or ");
}

View facts_view(const JudgedRun& judged) {
  const auto& options = judged.run.options;
  auto facts = View::array();
  const auto add = [&](std::string_view label, const std::string& text) {
    if (!text.empty()) facts.push_back({{"label", label}, {"text", text}});
  };
  if (const auto& suite = options.program.suite)
    add("Benchmark device", suite->device.name + ". " + suite->reason);
  add("Server", server_of(options.program));
  add("The baseline's parameters", describe(options.program.parameters));
  add("Each launch was ended", early_end_words(options.program.early_end.value_or(EarlyEnd{})));
  add("Required", printable(join(texts_of(options.requirements, &Requirement::text), ", ")));
  add("Before each launch", without_credentials(options.program.prepare.value_or("")));
  add("Result check", check_words(options.check));
  for (const auto& group : judged.run.plan.left_out)
    add("Left out", fmt::format("{}: {}", join(group.names, ", "), reason_of(group)));
  if (judged.shards.empty()) {
    add("Seed", std::to_string(options.seed));
    add("Run file", judged.run.path.string());
  }
  const auto files = texts_of(judged.shards, [](const auto& shard) { return shard.path.string(); });
  add("Shard files", join(files, ", "));
  return facts;
}

// NVIDIA's images set a variable of 2,000 characters, which would hide the others.
std::string inherited_words(const Settings& variables) {
  constexpr std::size_t longest_setting = 200;
  const auto shortened = [](const Setting& setting) { return shorten(describe(setting), longest_setting); };
  return join(texts_of(variables, shortened), " ");
}

View machines_view(const std::vector<Segment>& segments) {
  auto machines = View::array();
  for (const auto& segment : segments) {
    const auto& machine = segment.machine;
    std::vector<std::string> gpus;
    for (const auto& device : segment.devices.devices) {
      if (device.is_gpu() && device.is_visible()) gpus.push_back(device.name);
    }
    machines.push_back({{"host", machine.host},
                        {"started", segment.started},
                        {"version", segment.version},
                        {"system", machine.system},
                        {"processor", machine.processor},
                        {"cores", count_of(machine.cores, "core")},
                        {"memory", format_bytes(machine.memory)},
                        {"gpus", join(gpus, ", ")},
                        {"environment", inherited_words(segment.variables)}});
  }
  return machines;
}

}  // namespace

View setup_view(const JudgedRun& judged) {
  return {{"repeat",
           View::array({line_to_program_folder(judged.run.options.program), command_to_repeat(judged)})},
          {"machines", machines_view(judged.run.segments)},
          {"facts", facts_view(judged)}};
}

}  // namespace envtune::page
