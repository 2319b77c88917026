#include "report/next_commands.hpp"

#include <fmt/format.h>

#include "environment/credentials.hpp"
#include "environment/user_shell.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

using CommandWords = std::vector<std::string>;
using OptionNames = std::vector<std::string_view>;

// A command as it was typed, in three parts.
struct TypedCommand {
  CommandWords named;   ///< The options that were asked for, with their values.
  CommandWords others;  ///< The rest, up to "--".
  CommandWords program;
};

TypedCommand split_options(const Options& options, const OptionNames& with_value, const OptionNames& flags) {
  const auto typed = without_credentials(options.invocation);
  const auto end = std::ranges::find(typed, "--");
  TypedCommand command{.program = {end, typed.end()}};
  for (auto word = typed.begin(); word != end; ++word) {
    const auto option = word->substr(0, word->find('='));
    const bool takes_value = has(with_value, option);
    (takes_value || has(flags, option) ? command.named : command.others).push_back(*word);
    if (takes_value && option == *word && word + 1 != end) command.named.push_back(*++word);
  }
  return command;
}

std::string envtune_line(std::initializer_list<CommandWords> parts) {
  CommandWords words{"envtune"};
  for (const auto& part : parts) words.insert(words.end(), part.begin(), part.end());
  return shell_line(words);
}

CommandWords launch_limit(std::size_t launches) { return {"--max-launches", std::to_string(launches)}; }

// A shell's "< FILE" is no part of what was typed.
CommandWords redirected_input(const Options& options) {
  if (!options.program.input || !split_options(options, {"--input"}, {}).named.empty()) return {};
  return {"--input", options.program.input->string()};
}

// Those that say how the program is launched, judged and checked.
CommandWords launching_options(const Options& options) {
  auto words =
      split_options(options, {"--minimize",   "--maximize",  "--metric",  "--reduce",     "--check",
                              "--check-file", "--tolerance", "--margin",  "--warmup",     "--timeout",
                              "--prepare",    "--input",     "--ok-exit", "--require",    "--readings",
                              "--stop-after", "--serve",     "--ready",   "--ready-text", "--catalogue"},
                    {"--no-check", "--ignore-masks"})
          .named;
  std::ranges::move(redirected_input(options), std::back_inserter(words));
  return words;
}

CommandWords words_for_settings(const Settings& settings, const Program& program) {
  CommandWords words;
  for (const auto& [name, value] : variables_among(settings)) {
    if (!value) words.emplace_back("-u");
    words.push_back(value ? name + '=' + *value : name);
  }
  for (const auto& usual : program.parameters) {
    auto values = usual.value.value_or("");
    if (const auto other = std::ranges::find(settings, usual.name, &Setting::name); other != settings.end())
      values += ',' + other->value.value_or("");
    words.insert(words.end(), {"--param", usual.bare_name() + '=' + values});
  }
  return words;
}

}  // namespace

std::string command_to_repeat(const JudgedRun& judged) {
  const auto& options = judged.run.options;
  const auto command = split_options(
      options, judged.shards.empty() ? OptionNames{"--out"} : OptionNames{"--out", "--shard"}, {"--resume"});
  return envtune_line({command.others, redirected_input(options), command.program});
}

std::string command_to_measure_longer(const Run& run, std::size_t launches) {
  const auto command = split_options(
      run.options, {"--out", "--shard", "--runs", "--max-runs", "--budget", "--max-launches"}, {"--resume"});
  return envtune_line(
      {command.others, launch_limit(launches), redirected_input(run.options), command.program});
}

std::string command_to_try(const Run& run, const Settings& settings, std::optional<std::size_t> rounds) {
  const auto& options = run.options;
  // try measures each parameter at both of its values.
  const auto per_round = (std::size_t{1} << std::min<std::size_t>(parameters_among(settings).size(), 10)) + 1;
  // A command that is built on try has a baseline of its own, which try would not have.
  if (!options.invocation.empty() && options.invocation.front() != name_of(options.mode))
    return command_to_measure_longer(run, rounds.value_or(1) * (run.plan.candidates.size() + 1));
  return envtune_line({{"try"},
                       words_for_settings(settings, options.program),
                       launching_options(options),
                       rounds ? launch_limit(*rounds * per_round) : CommandWords(),
                       {"--"},
                       without_credentials(options.program.words)});
}

std::string command_to_bisect(const Options& options) {
  return envtune_line(
      {{"bisect", "--good", options.sides.good.front().string(), "--bad", options.sides.bad.front().string()},
       split_options(options, {"--part"}, {}).named,
       launching_options(options),
       {"--"},
       without_credentials(options.program.words)});
}

std::string line_to_program_folder(const Program& program) {
  const auto folder = program.directory.string();
  const auto line = line_to_enter(folder);
  return line.empty() ? comment("In " + printable(folder), user_shell()) : line;
}

}  // namespace envtune
