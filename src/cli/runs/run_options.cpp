#include "cli/runs/run_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <random>

#include "cli/emit_option.hpp"
#include "cli/runs/launch_options.hpp"
#include "environment/credentials.hpp"
#include "environment/platform.hpp"
#include "environment/windows_scripts.hpp"
#include "errors.hpp"
#include "execute/meters.hpp"
#include "os/file_system.hpp"
#include "os/host.hpp"
#include "run/metrics.hpp"
#include "strategy/plan/cluster.hpp"
#include "text/pattern.hpp"

namespace envtune::cli {
namespace {

constexpr double program_margin = 0.01;
constexpr double suite_margin = 0.05;

void require_at_most_one(const Arguments& arguments, std::initializer_list<std::string_view> options) {
  std::vector<std::string> given;
  for (const auto option : options) {
    for (std::size_t i = 0; i < arguments.all(option).size(); ++i)
      given.push_back(fmt::format("--{}", option));
  }
  if (given.size() > 1) throw UsageError(fmt::format("{} cannot be combined. Keep one.", join_words(given)));
}

// "0.05", or "5%"; a plain number is in units of `plain_unit`.
std::optional<double> fraction(const Arguments& arguments, std::string_view option, double plain_unit,
                               std::string_view expected) {
  auto word = arguments.text(option);
  if (!word) return std::nullopt;
  const bool in_percent = word->ends_with('%');
  if (in_percent) word->pop_back();
  const auto number = parse_real(*word);
  if (!number || *number < 0) arguments.reject(option, expected);
  return *number * (in_percent ? 0.01 : plain_unit);
}

std::optional<Objective> read_objective(const Arguments& arguments) {
  require_at_most_one(arguments, {"minimize", "maximize", "metric"});
  if (arguments.text("metric") == "") arguments.reject("metric", "the name of a metric, such as wall_time");
  if (const auto name = arguments.text("metric")) return Objective{.name = *name};
  for (const auto& [option, better] : {std::pair{"minimize", Better::lower}, {"maximize", Better::higher}}) {
    const auto pattern = arguments.text(option);
    if (!pattern) continue;
    if (Pattern(*pattern).group_count() == 0)
      arguments.reject(option, R"(a pattern with a capture group round the number, such as 'time: (\S+)')");
    return Objective{name_from_pattern(*pattern, builtin_metric_names()), pattern, better};
  }
  return std::nullopt;
}

std::vector<std::string> metric_names() {
  auto names = builtin_metric_names();
  names.emplace_back(headline_metric);
  return names;
}

CheckRule read_check(const Arguments& arguments) {
  require_at_most_one(arguments, {"check", "no-check"});
  if (arguments.has("check-file") && arguments.has("no-check"))
    throw UsageError("--check-file and --no-check cannot be combined. Keep one.");
  CheckRule rule{
      .enabled = !arguments.has("no-check"),
      .pattern = arguments.text("check"),
      .tolerance =
          fraction(arguments, "tolerance", 1, "a relative difference from 0 up, such as 1e-4").value_or(0)};
  for (const auto& file : arguments.all("check-file")) {
    if (file.empty() || os::is_folder(file))
      arguments.reject("check-file", "the name of a file that the program writes");
    add_once(rule.files, std::filesystem::path(file));
  }
  [[maybe_unused]] const Pattern must_compile(rule.pattern.value_or("."));
  return rule;
}

Limits read_limits(Mode mode, const Arguments& arguments) {
  Limits limits{.warmup = arguments.count("warmup", 0).value_or(mode == Mode::bisect ? 0 : 1),
                .min_runs = arguments.count("min-runs", 1).value_or(1),
                .max_runs = arguments.count("max-runs", 1),
                .max_launches = arguments.count("max-launches", 1),
                .budget = arguments.duration("budget"),
                .timeout = arguments.duration("timeout")};
  const auto runs = arguments.count("runs", 1);
  if (runs) limits.max_runs = limits.min_runs = *runs;
  if (limits.max_runs && limits.min_runs > *limits.max_runs) {
    throw UsageError(
        fmt::format("--min-runs {} is more than --max-runs {}.", limits.min_runs, *limits.max_runs));
  }
  limits.default_budget = !runs && !limits.budget && !limits.max_launches;
  limits.seeks_rare_failures = !runs && !arguments.has("min-runs");
  return limits;
}

std::optional<Shard> read_shard(const Arguments& arguments) {
  const auto word = arguments.text("shard");
  if (!word) return std::nullopt;
  const auto parts = split(*word, '/');
  const auto index = parse_integer(parts.front());
  const auto count = parse_integer(parts.back());
  constexpr std::int64_t most_shards = 10'000;
  if (parts.size() != 2 || !index || !count || *index < 0 || *index >= *count || *count > most_shards) {
    arguments.reject("shard",
                     fmt::format("K/N with K from 0 to N-1 and N up to {}, such as 0/4", most_shards));
  }
  return Shard{static_cast<std::size_t>(*index), static_cast<std::size_t>(*count)};
}

std::vector<Verdict> read_fail_if(const Arguments& arguments) {
  std::vector<Verdict> verdicts;
  for (const auto& list : arguments.all("fail-if")) {
    for (const auto word : split(list, ',')) {
      const auto verdict = from_name<Verdict>(trim(word));
      if (!verdict) arguments.reject("fail-if", "verdicts from " + join_words(all_names<Verdict>()));
      verdicts.push_back(*verdict);
    }
  }
  return verdicts;
}

std::vector<int> read_ok_exit(const Arguments& arguments) {
  constexpr int lowest = runs_on_windows ? std::numeric_limits<int>::min() : 0;
  constexpr int highest = runs_on_windows ? std::numeric_limits<int>::max() : 255;
  std::vector<int> statuses;
  for (const auto& list : arguments.all("ok-exit")) {
    for (const auto word : split(list, ',')) {
      const auto status = parse_integer(trim(word));
      if (!status || *status < lowest || *status > highest)
        arguments.reject("ok-exit",
                         fmt::format("exit statuses from {} to {}, such as 1 or 1,4", lowest, highest));
      statuses.push_back(static_cast<int>(*status));
    }
  }
  return statuses;
}

}  // namespace

std::vector<Option> output_options(Mode mode) {
  std::vector<Option> options{{"html", "FILE", "Also write the report: a page, or by its name .md or .csv"},
                              {"fail-if", "VERDICTS", "Exit 1 when a candidate gets one of these, or fails",
                               0, all_names<Verdict>()}};
  if (mode != Mode::tune) return options;
  options.push_back({"save", "FILE", "Also write tune's answer there, once it has one"});
  options.push_back({"emit", "FORM",
                     "Print tune's answer for sh, fish, powershell or cmd; or as dotenv, docker, compose, "
                     "systemd, setx or wrapper",
                     0, all_names<EmitForm>()});
  return options;
}

OutputOptions read_output_options(const Arguments& arguments, OutputOptions otherwise) {
  if (arguments.has("html")) otherwise.html = arguments.path("html");
  if (arguments.has("save")) otherwise.save = arguments.path("save");
  if (arguments.has("fail-if")) otherwise.fail_if = read_fail_if(arguments);
  otherwise.emit = read_emit_form(arguments, otherwise.emit);
  return otherwise;
}

std::vector<Option> run_options(Mode mode) {
  std::vector<Option> options{
      {"unset", "NAME", "A setting that unsets NAME", 'u'},
      {"settings-file", "FILE", "Take settings from tune's answer, or the catalogued ones from any env file"},
      {"part", "NAME", "Of a file with several environments, the service or the line of the command to take"},
      {"minimize", "REGEX", "Judge by the number that the pattern's group captures; lower is better"},
      {"maximize", "REGEX", "The same, where higher is better"},
      {"metric", "NAME",
       "Judge by a reported metric, a built-in one such as wall_time or peak_gpu_memory, the printed speed "
       "with this label or unit, or the main one: auto",
       0, metric_names()},
      {"reduce", "HOW",
       "Make one value of a launch's readings: last (default), median, mean, min, max, sum or later-median",
       0, all_names<Reduce>()},
      {"check", "REGEX", "What the program's result is; a setting that changes it never wins"},
      {"check-file", "FILE", "A file that the program writes; a setting that changes it never wins"},
      {"tolerance", "REL", "How far a number in the result may move, such as 1e-4"},
      {"no-check", "", "Do not compare results"},
      {"allow-numerics", "", "Also choose settings that are known to change floating-point results"},
      {"margin", "PERCENT", "Smaller differences count as the same (default 1, and 5 for bench)"},
      {"min-runs", "N", "At least N runs of each candidate"},
      {"max-runs", "N", "At most N runs of each candidate"},
      {"runs", "N", "Exactly N runs of each candidate"},
      {"warmup", "N", "Launches of each that are not measured (default 1)"},
      {"budget", "TIME", "Limit for the whole run, such as 90, 30s, 5m or 2h"},
      {"max-launches", "N", "Limit on starts of the program, warm-up and trace included"},
      {"timeout", "TIME", "Limit for one launch (default: derived from the baseline)"},
      {"prepare", "CMD", "A shell command to run before each launch, untimed"},
      {"input", "FILE", "Feed this file to the program's stdin, as < FILE does"},
      {"ok-exit", "N,...", "These exit statuses are a normal end too"},
      {"ignore-masks", "", "In a scheduler's job, allow settings that reach GPUs which its masks hide"},
      {"show-output", "", "Show what the program prints, on stderr"},
      {"out", "FILE",
       runs_on_windows ? R"(The run file (default: under %LOCALAPPDATA%\envtune))"
                       : "The run file (default: under ~/.local/state/envtune)"},
      {"resume", "", "Continue this run if it was begun before"},
      {"seed", "N", "Fix the order of the launches"},
      {"dry-run", "", "Show the plan and measure nothing"},
  };
  std::ranges::move(launch_options(), std::back_inserter(options));
  if (mode == Mode::try_settings)
    options.push_back({"max-loss", "PERCENT",
                       "A gate: exit 0 once the loss is shown to be smaller, 1 if it is larger or a "
                       "candidate goes wrong, 5 if a limit comes first"});
  if (mode == Mode::sweep)
    options.push_back({"shard", "K/N", "Measure only part K, from 0, of N of the given settings"});
  if (mode == Mode::tune)
    options.push_back(
        {"explore", "", "Also try a framework's switches that the catalogue does not describe"});
  std::ranges::move(output_options(mode), std::back_inserter(options));
  return options;
}

Options read_options(Mode mode, const Arguments& arguments) {
  const auto& words = arguments.program();
  const bool names_suite = !words.empty() && words.front() == suite_word;
  // Field by field: g++ 12 and 13 destroy a nested aggregate twice when a later initialiser throws.
  Options options{.mode = mode, .invocation = without_credentials(arguments.as_typed())};
  options.program.words = words;
  options.program.launcher = launcher_in(words);
  options.program.directory = std::filesystem::current_path();
  options.program.prepare = arguments.text("prepare");
  if (arguments.text("input") != "null") options.program.input = arguments.path("input");  // As in hyperfine.
  options.program.ok_exit = read_ok_exit(arguments);
  options.objective = read_objective(arguments);
  options.reduce = arguments.choice<Reduce>("reduce").value_or(Reduce::last);
  options.check = read_check(arguments);
  options.limits = read_limits(mode, arguments);
  read_launch_options(arguments, options);
  options.margin = fraction(arguments, "margin", 0.01, "a percentage from 0 up, such as 1 or 0.5")
                       .value_or(names_suite ? suite_margin : program_margin);
  options.max_loss = fraction(arguments, "max-loss", 0.01, "a percentage from 0 up, such as 5 or 2.5");
  options.seed = arguments.count("seed", 0).value_or(std::random_device{}());
  options.shard = read_shard(arguments);
  options.output = read_output_options(
      arguments, {.show_output = arguments.has("show-output"), .emit = form_of_user_shell()});
  options.allow_numerics = arguments.has("allow-numerics");
  options.explore = mode == Mode::tune && arguments.has("explore");
  options.ignore_masks = arguments.has("ignore-masks");
  options.invocation.emplace(options.invocation.begin(), arguments.command().name);
  for (const auto& folder : arguments.all("catalogue")) options.catalogues.push_back(os::full_path(folder));
  return options;
}

}  // namespace envtune::cli
