#include "cli/runs/launch_options.hpp"

#include <fmt/format.h>

#include "environment/cmd_placeholders.hpp"
#include "environment/credentials.hpp"
#include "environment/placeholders.hpp"
#include "environment/platform.hpp"
#include "environment/shell.hpp"
#include "errors.hpp"
#include "net/address.hpp"
#include "run/requirements.hpp"
#include "strategy/plan/candidates.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

// The baseline's value first.
Settings values_of_parameter(const std::string& word) {
  const auto equals = word.find('=');
  auto name = word.substr(0, equals);
  std::ranges::replace(name, '-', '_');
  if (equals == std::string::npos || !is_variable_name(name)) {
    throw UsageError(fmt::format("--param takes a name and its values, such as batch=32,64,128, not '{}'.",
                                 printable(word)));
  }
  const auto texts = split(std::string_view(word).substr(equals + 1), ',');
  if (texts.size() > most_candidates)
    throw UsageError(
        fmt::format("--param {} has more than {} values, which is the limit.", name, most_candidates));
  Settings values;
  for (const auto text : texts)
    values.push_back({fmt::format("{{{}}}", word.substr(0, equals)), std::string(text)});
  return each_once(values);
}

// A shell line can hand its words to another shell, which would read a value as code after all.
void require_one_shell(const Settings& values, std::span<const std::string> places) {
  static const Pattern second_shell(R"(\b(\w*sh\s+(-\S+\s+)*-\w*c\w*|eval|ssh)\s)");
  const auto is_special = [](const Setting& it) {
    return it.value != "" && sh_quoted(it.value.value_or("")) != it.value;
  };
  const auto special = std::ranges::find_if(values, is_special);
  for (const auto& place : places) {
    if (special == values.end() || !contains(place, special->name) || !second_shell.last_match(place))
      continue;
    throw UsageError(
        fmt::format("{} has special characters, and its line starts a second shell, which could run them as "
                    "code. Move that line into a script, and give it {} as an argument.",
                    describe(*special), special->name));
  }
}

void require_safe_on_windows(const Settings& values, const Program& program) {
  const auto words = join(program.words, " ");
  const std::array lines{program.prepare.value_or(""), program.server.value_or(Server{}).command};
  for (const auto& setting : values) {
    const auto value = setting.value.value_or("");
    const auto is_unsafe = [&](const std::string& line) {
      return contains(line, setting.name) && is_unsafe_in_cmd(line, value);
    };
    if (std::ranges::none_of(lines, is_unsafe) &&
        !(contains(words, setting.name) && is_unsafe_in_started_shell(words, value)))
      continue;
    throw UsageError(
        fmt::format("{} has special characters, which a shell would not take as text where it stands. Give "
                    "{} straight to the program, or to a script.",
                    describe(setting), setting.name));
  }
}

Settings read_parameters(const Arguments& arguments, const Program& program) {
  auto places = program.words;
  places.push_back(program.prepare.value_or(""));
  if (program.server) places.push_back(program.server->command);
  Settings baseline;
  for (const auto& word : arguments.all("param")) {
    const auto values = values_of_parameter(word);
    require_one_shell(values, places);
    if (runs_on_windows) require_safe_on_windows(values, program);
    const auto& first = values.front();
    const auto& name = first.name;
    if (program.server && name == port_placeholder)
      throw UsageError(
          "with --serve, {port} is a free port that envtune chooses. Give the parameter another name.");
    if (has_name(baseline, name))
      throw UsageError(
          fmt::format("--param is given twice for {}. Write its values once, with commas between.", name));
    if (std::ranges::none_of(places, [&](const std::string& place) { return contains(place, name); }))
      throw UsageError(fmt::format(
          "{} stands nowhere in the command, --serve or --prepare. Write it where the value belongs.", name));
    if (holds_credential(first))
      throw UsageError(fmt::format(
          "{} looks like a credential, which is never stored, so it cannot be a parameter.", name));
    baseline.push_back(first);
  }
  return baseline;
}

std::optional<Server> read_server(const Arguments& arguments) {
  Server server{arguments.text("serve").value_or(""), arguments.text("ready"), arguments.text("ready-text")};
  if (!arguments.has("serve")) {
    if (server.ready_url || server.ready_text)
      throw UsageError("--ready and --ready-text tell when a server is ready. Name it with --serve.");
    return std::nullopt;
  }
  const Settings any_port{{std::string(port_placeholder), "1"}};
  if (trim(server.command).empty()) arguments.reject("serve", "the shell command that starts the server");
  if (server.ready_url && !net::parse_address(fill_text(*server.ready_url, any_port)))
    arguments.reject("ready",
                     "http://HOST:PORT/PATH or tcp://HOST:PORT, such as 'http://127.0.0.1:{port}/health'");
  [[maybe_unused]] const Pattern must_compile(fill_text(server.ready_text.value_or("."), any_port));
  if (server.ready_url || server.ready_text) return server;
  if (!contains(server.command, port_placeholder))
    throw UsageError(
        "envtune cannot tell when the server is ready. Write {port} for its port in --serve and in the "
        "command, or add --ready URL or --ready-text REGEX.");
  server.ready_url = "tcp://localhost:{port}";
  return server;
}

}  // namespace

std::vector<Option> launch_options() {
  return {
      {"param", "NAME=V1,V2",
       "Values for {NAME} in the command, --serve and --prepare; the first is the baseline's"},
      {"params-only", "", "Do not add the catalogue's settings to the parameters"},
      {"require", "LIMIT",
       "What a winner must meet, such as 'peak_gpu_memory<=20GiB', 'p99<=200ms' or 'wall_time<=110%'"},
      {"readings", "N", "End the program once it has printed the objective N times"},
      {"stop-after", "TIME", "End it that long after it first prints the objective"},
      {"serve", "CMD", "A server, started for each launch on a free {port}; the command is then its client"},
      {"ready", "URL", "The server is ready when http://... answers 2xx, or tcp://HOST:PORT accepts"},
      {"ready-text", "REGEX", "The server is ready when it prints this"}};
}

void read_launch_options(const Arguments& arguments, Options& options) {
  auto& program = options.program;
  program.server = read_server(arguments);
  program.parameters = read_parameters(arguments, program);
  if (arguments.has("params-only") && program.parameters.empty())
    throw UsageError("--params-only needs a --param.");

  const EarlyEnd end{arguments.count("readings", 1), arguments.duration("stop-after")};
  if (end.readings || end.after) {
    program.early_end = end;
    if (!options.objective) options.objective = Objective{std::string(headline_metric)};
    if (!arguments.has("reduce")) options.reduce = Reduce::later_median;
    if (!options.check.files.empty())
      throw UsageError(
          "--check-file cannot be combined with --readings or --stop-after: what the program has written by "
          "then varies.");
  }
  const bool runs_suite = !program.words.empty() && program.words.front() == suite_word;
  if (runs_suite && (program.server || program.early_end || !program.parameters.empty()))
    throw UsageError(
        "--serve, --param, --readings and --stop-after are for a program of your own, and not for bench.");

  for (const auto& text : arguments.all("require")) {
    const auto requirement = parse_requirement(text);
    if (!requirement) {
      throw UsageError(
          fmt::format("--require takes METRIC<=LIMIT or METRIC>=LIMIT in quotes, such as "
                      "'peak_gpu_memory<=20GiB', not '{}'.",
                      printable(text)));
    }
    options.requirements.push_back(*requirement);
  }
  if (options.objective && options.objective->name == gpu_busy_metric && !options.objective->pattern)
    throw UsageError(
        "gpu_busy only describes, as neither more nor less of it is better. Choose another --metric.");
}

Settings parameter_values(const Arguments& arguments) {
  Settings others;
  for (const auto& word : arguments.all("param")) {
    const auto values = values_of_parameter(word);
    others.insert(others.end(), values.begin() + 1, values.end());
  }
  return others;
}

}  // namespace envtune::cli
