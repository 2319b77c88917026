#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cxxopts.hpp>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

constexpr const char* plain_words = "plain-words";

// Values stay text here: cxxopts would read "5abc" as 5, and split "A=0,1" at the comma.
cxxopts::Options make_parser(const Command& command) {
  cxxopts::Options parser("envtune");
  for (const auto& option : options_of(command)) {
    const auto names =
        option.letter != 0 ? fmt::format("{},{}", option.letter, option.name) : std::string(option.name);
    parser.add_options()(names, "",
                         option.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>());
  }
  parser.add_options()(plain_words, "", cxxopts::value<std::vector<std::string>>());
  parser.parse_positional(plain_words);
  parser.allow_unrecognised_options();
  return parser;
}

[[noreturn]] void reject_unknown_option(const Command& command, std::string_view word) {
  std::vector<std::string> known;
  for (const auto& option : options_of(command)) known.push_back(fmt::format("--{}", option.name));
  auto next_step = fmt::format("See: envtune {} --help", command.name);
  const auto name = word.substr(0, word.find('='));
  if (const auto meant = closest(name, known)) next_step = fmt::format("Did you mean {}?", *meant);
  if (name == "--max-loss") next_step = "It is for try, compare and recheck.";
  if ((name == "--html" || name == "--out") && has(known, "--output")) next_step = "Name the file with -o.";
  throw UsageError(fmt::format("{} has no option '{}'. {}", command.name, printable(word), next_step));
}

}  // namespace

Arguments::Arguments(const Command& command, std::span<const std::string> words)
    : command_(&command), typed_(words.begin(), words.end()) {
  const auto separator = std::ranges::find(words, "--");
  const bool has_separator = separator != words.end();
  // Before parsing, which would report the program's own options as unknown if the "--" is missing.
  reject_typing_mistakes(command, words);
  std::vector<const char*> argv{"envtune"};
  for (const auto& word : std::span(words.begin(), separator)) argv.push_back(word.c_str());

  try {
    auto parser = make_parser(command);
    const auto parsed = parser.parse(static_cast<int>(argv.size()), argv.data());
    if (!parsed.unmatched().empty()) reject_unknown_option(command, parsed.unmatched().front());
    for (const auto& item : parsed.arguments()) {
      const bool plain = item.key() == plain_words;
      if (plain && item.value().starts_with('-')) reject_unknown_option(command, item.value());
      items_.push_back({plain ? "" : item.key(), item.value()});
    }
  } catch (const cxxopts::exceptions::exception& error) {
    throw UsageError(fmt::format("{}. See: envtune {} --help", printable(error.what()), command.name));
  }

  if (has_separator) program_.assign(separator + 1, words.end());
  if (command.takes_program) return;
  for (auto& word : std::exchange(program_, {})) items_.push_back({"", std::move(word)});
}

std::vector<std::string> Arguments::words(std::size_t most) const {
  auto found = all("");
  if (found.size() > most) {
    throw UsageError(fmt::format("'{}' is one word too many. Usage: envtune {} {}", printable(found[most]),
                                 command_->name, command_->usage));
  }
  return found;
}

std::vector<std::string> Arguments::all(std::string_view option) const {
  std::vector<std::string> values;
  for (const auto& item : items_) {
    if (item.option == option) values.push_back(item.value);
  }
  return values;
}

std::optional<std::string> Arguments::text(std::string_view option) const {
  const auto values = all(option);
  if (values.empty()) return std::nullopt;
  return values.back();
}

std::optional<std::uint64_t> Arguments::count(std::string_view option, std::int64_t least) const {
  const auto word = text(option);
  if (!word) return std::nullopt;
  const auto number = parse_integer(*word);
  if (!number || *number < least) reject(option, fmt::format("a whole number from {} up", least));
  return *number;
}

std::optional<std::filesystem::path> Arguments::path(std::string_view option) const {
  const auto word = text(option);
  if (word && (word->empty() || word == "-")) reject(option, "the name of a file");
  return word ? std::optional(os::full_path(*word)) : std::nullopt;
}

std::optional<Seconds> Arguments::duration(std::string_view option) const {
  const auto word = text(option);
  if (!word) return std::nullopt;
  const auto time = parse_duration(*word);
  if (!time || *time <= Seconds(0)) reject(option, "a time above zero, such as 90, 500ms, 30s, 5m or 2h");
  return time;
}

void Arguments::reject(std::string_view option, std::string_view expected) const {
  throw UsageError(
      fmt::format("--{} takes {}, not '{}'.", option, expected, printable(text(option).value_or(""))));
}

Catalogue catalogue_of(const Arguments& arguments) {
  std::vector<std::filesystem::path> folders;
  for (const auto& folder : arguments.all("catalogue")) {
    if (catalogue_files(folder).empty())
      warn(fmt::format("the catalogue folder '{}' holds no .json file, so it adds nothing.",
                       printable(folder)));
    folders.emplace_back(folder);
  }
  return load_catalogue(folders);
}

}  // namespace envtune::cli
