#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <span>

#include "catalogue/catalogue.hpp"
#include "catalogue/trials.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/name_spellings.hpp"
#include "environment/platform.hpp"
#include "errors.hpp"
#include "os/system.hpp"
#include "suite/workloads.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

/// envtune lists the words itself; the shell finds files, folders and programs.
enum class CompletionKind { words, files, folders, programs };
constexpr auto names_of(CompletionKind /*tag*/) {
  return std::array{"words", "files", "folders", "programs"};
}

struct CompletionWord {
  std::string word;
  std::string hint;
};

struct Completion {
  CompletionKind kind = CompletionKind::words;
  std::vector<CompletionWord> words;  ///< Each starts with the unfinished word.
};

using TypedWords = std::span<const std::string>;

bool begins_as_typed(std::string_view word, std::string_view typed) {
  return runs_on_windows ? lower(word).starts_with(lower(typed)) : word.starts_with(typed);
}

Completion offer_words(const std::vector<std::string>& words) {
  Completion completion;
  for (const auto& word : words) completion.words.push_back({word});
  return completion;
}

Catalogue catalogue_for(TypedWords typed) {
  std::vector<std::filesystem::path> folders;
  for (std::size_t i = 0; i + 2 < typed.size(); ++i) {
    if (typed[i] == "--catalogue") folders.emplace_back(typed[i + 1]);
  }
  try {
    return load_catalogue(folders);
  } catch (const UsageError&) {
    return load_catalogue();  // The command itself will say what is wrong with the folder.
  }
}

Completion offer_commands() {
  Completion completion;
  for (const auto& command : all_commands()) {
    if (!command.question.empty())
      completion.words.push_back({std::string(command.name), std::string(command.question)});
  }
  return completion;
}

Completion offer_names(TypedWords typed, std::string_view suffix) {
  Completion completion;
  const auto catalogue = catalogue_for(typed);
  const auto matches_typed = [&](std::string_view name, std::string_view) {
    return begins_as_typed(name, typed.back());
  };
  for (const auto* entry : catalogue.entries(matches_typed))
    completion.words.push_back({entry->name + std::string(suffix), entry->summary});
  return completion;
}

void add_values(const std::string& start, const Grammar& grammar, std::vector<std::string> others,
                Completion& completion) {
  for (const auto& [value, meaning] : grammar.choices) completion.words.push_back({start + value, meaning});
  if (grammar.kind == ValueKind::on_off || grammar.kind == ValueKind::presence)
    completion.words.push_back(
        {start + (grammar.on.empty() || grammar.on_when ? "1" : grammar.on.front()), "on"});
  if (grammar.kind == ValueKind::on_off)
    completion.words.push_back(
        {start + (grammar.off.empty() || grammar.on_when ? "0" : grammar.off.front()), "off"});
  others.push_back(grammar.example);
  for (const auto& value : others) {
    const bool is_new =
        std::ranges::find(completion.words, start + value, &CompletionWord::word) == completion.words.end();
    if (is_new && !value.empty()) completion.words.push_back({start + value});
  }
}

/// The keys, or the values of the one at the end of `word`.
Completion offer_options(const Entry& entry, const std::string& word) {
  const auto& grammar = entry.value;
  const auto separator = word.rfind(grammar.separator);
  const auto before = word.substr(
      0, separator == std::string::npos ? entry.name.size() + 1 : separator + grammar.separator.size());
  Completion completion;
  for (const auto& key : grammar.keys) {
    const auto start = before + key.name + grammar.assign;
    if (begins_as_typed(word, start)) {
      add_values(start, key.value, key.worth_trying, completion);
    } else {
      completion.words.push_back({start, key.summary});
    }
  }
  return completion;
}

Completion offer_settings(TypedWords typed, std::string_view suffix) {
  const auto equals = typed.back().find('=');
  if (equals == std::string::npos) return offer_names(typed, suffix);
  const auto catalogue = catalogue_for(typed);
  const auto* entry = catalogue.find(
      NameSpellings(catalogue, os::current_environment()).of_name(typed.back().substr(0, equals)));
  if (entry == nullptr) return {};
  if (entry->value.kind == ValueKind::options) return offer_options(*entry, typed.back());
  Completion completion;
  add_values(entry->name + '=', entry->value, trial_values(*entry), completion);
  return completion;
}

Completion offer_option_values(const Option& option, TypedWords typed) {
  if (option.value == "FILE") return {CompletionKind::files};
  if (option.value == "DIR") return {CompletionKind::folders};
  if (option.name == "unset") return offer_names(typed, "");
  if (option.name != "component") return offer_words(option.choices);
  Completion completion;
  const auto catalogue = catalogue_for(typed);
  for (const auto& component : catalogue.components())
    completion.words.push_back({component.name, component.title});
  return completion;
}

/// The placeholders in a command's usage line say what its plain words are.
Completion offer_operands(const Command& command, TypedWords typed) {
  if (contains(command.usage, "SETTING")) return offer_settings(typed, "=");
  if (contains(command.usage, "NAME")) return offer_settings(typed, "");
  if (contains(command.usage, "WORKLOAD")) return offer_words(all_names<Workload>());
  if (contains(command.usage, "RUN") || contains(command.usage, "OLD NEW")) return {CompletionKind::files};
  if (contains(command.usage, "discrete")) return offer_words({"discrete"});
  return command.takes_program ? offer_words({"--"}) : Completion{};
}

Completion offer_arguments(const Command& command, TypedWords typed) {
  const auto& previous = typed[typed.size() - 2];
  Completion option_names;
  for (const auto& option : options_of(command)) {
    if (option.awaits_value_after(previous)) return offer_option_values(option, typed);
    option_names.words.push_back({"--" + std::string(option.name), std::string(option.help)});
  }
  return typed.back().starts_with('-') ? option_names : offer_operands(command, typed);
}

Completion offer_anything(TypedWords typed) {
  if (typed.size() == 1 && typed[0].starts_with('-')) return offer_words({"--help", "--version"});
  if (typed.size() == 1 || (typed.size() == 2 && typed[0] == "help")) return offer_commands();
  const auto command = std::ranges::find(all_commands(), typed[0], &Command::name);
  if (command == all_commands().end()) return {};

  const auto separator = std::find(typed.begin(), typed.end() - 1, "--");
  if (!command->takes_program || separator == typed.end() - 1) return offer_arguments(*command, typed);
  const TypedWords program(separator + 1, typed.end());
  if (program.size() == 1) return {CompletionKind::programs, {{"bench", "The built-in benchmark"}}};
  return program[0] == "bench" ? offer_anything(program) : Completion{CompletionKind::files};
}

/// `typed` are the words after "envtune"; the last is the unfinished one, and may be empty.
Completion complete(TypedWords typed) {
  if (typed.empty()) return offer_commands();
  auto completion = offer_anything(typed);
  std::erase_if(completion.words,
                [&](const CompletionWord& offered) { return !begins_as_typed(offered.word, typed.back()); });
  return completion;
}

ExitCode run_complete(const Arguments& arguments) {
  const auto completion = complete(arguments.program());
  auto text = fmt::format("{}\n", name_of(completion.kind));
  for (const auto& [word, hint] : completion.words)
    text += fmt::format("{}\t{}\n", printable(word), printable(hint));
  print(text);
  return ExitCode::done;
}

}  // namespace

Command complete_command() {
  return {
      .name = "complete",
      .usage = "-- WORD...",
      .details =
          "For the shells' completion scripts: what the last word may become. The first line is 'words', or "
          "what the shell should add itself: 'files', 'folders' or 'programs'. Each other line is a word, a "
          "tab and a hint.",
      .takes_program = true,
      .run = run_complete,
  };
}

}  // namespace envtune::cli
