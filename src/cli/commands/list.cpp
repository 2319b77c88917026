#include <fmt/format.h>
#include <algorithm>

#include "catalogue/catalogue.hpp"
#include "catalogue/entry_json.hpp"
#include "catalogue/reading.hpp"
#include "catalogue/suggest.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/name_spellings.hpp"
#include "cli/runs/output_files.hpp"
#include "environment/credentials.hpp"
#include "environment/environment.hpp"
#include "environment/shell.hpp"
#include "os/system.hpp"
#include "report/page/documents.hpp"
#include "text/json.hpp"
#include "text/layout.hpp"
#include "text/names.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune::cli {
namespace {

/// The entries that `list` found, and the options that affect how they are shown.
struct Listing {
  std::vector<const Entry*> entries;
  std::string search;
  bool only_set = false;
  bool all = false;
};

constexpr std::size_t mark_width = 2;
constexpr std::size_t name_gap = 2;
constexpr std::size_t narrowest_summary = 40;
constexpr std::size_t widest_name_column = 44;
constexpr std::size_t own_line_indent = 6;

// A search with at most this many matches also shows their explanations.
constexpr std::size_t most_explained = 5;

/// The best first.
enum class NameMatch { whole, start, part, none };

NameMatch match_of(std::string_view name, std::string_view search) {
  auto wanted = upper(trim(search));
  std::ranges::replace(wanted, ' ', '_');
  const auto at = upper(name).find(wanted);
  if (wanted.empty() || at == std::string::npos) return NameMatch::none;
  if (at > 0) return NameMatch::part;
  return name.size() == wanted.size() ? NameMatch::whole : NameMatch::start;
}

/// Of a pasted line such as `export NAME=value`, the name.
std::string search_of(const Arguments& arguments) {
  static const Pattern setting(R"(^(?:\w+ )?\W*(?:env:)?(\w+)=)");
  const auto text = join(arguments.words(), " ");
  return setting.last_match(text).value_or(std::vector{text}).front();
}

/// Where the summaries start. A longer name gets a line of its own, so that it does not squeeze the rest.
std::size_t summary_column(const std::vector<const Entry*>& entries, const Style& style) {
  if (style.width < narrowest_summary + 24) return own_line_indent;
  const auto limit = std::min(widest_name_column, style.width - narrowest_summary);
  std::size_t column = own_line_indent;
  for (const auto* entry : entries) {
    const auto needed = mark_width + entry->name.size() + name_gap;
    if (needed <= limit) column = std::max(column, needed);
  }
  return column;
}

std::string list_row(const Entry& entry, const Release& release, const Installation& installation,
                     std::size_t column, const Style& style) {
  const auto value = installation.environment.get(entry.name);
  auto summary = printable(entry.summary);
  if (entry.status != Status::documented)
    summary += ' ' + style.paint(Tone::dim, fmt::format("[{}]", entry.status_name()));
  if (value) {
    const auto reading = read_value(entry, *value, release, installation);
    summary +=
        '\n' + style.paint(Tone::bold, "Set to " + shorten(shell_word(*value), style.width - column - 2));
    if (reading.is_problem())
      summary += ' ' + style.paint(Tone::warning, fmt::format("[{}]", name_of(reading.effect)));
  }
  const auto name = value ? style.paint(Tone::bold, "* " + entry.name) : "  " + entry.name;
  const auto used = mark_width + entry.name.size();
  if (used + name_gap > column) return name + '\n' + style.wrap(summary, std::string(column, ' '));
  return style.wrap(summary, name + std::string(column - used, ' '));
}

/// By name, or for a search by their best match.
std::vector<Component> ordered_components(const Listing& listing, const Catalogue& catalogue) {
  auto components = catalogue.components();
  if (listing.search.empty()) return components;
  std::ranges::stable_sort(components, {}, [&](const Component& component) {
    return std::ranges::find(listing.entries, component.name, &Entry::component);
  });
  return components;
}

std::string list_groups(const Listing& listing, const std::vector<const Entry*>& entries,
                        const Catalogue& catalogue, const Environment& environment, const Style& style) {
  std::map<std::string_view, std::vector<const Entry*>> by_component;
  for (const auto* entry : entries) by_component[entry->component].push_back(entry);
  const auto installation = installation_for(environment);
  const bool in_full = !listing.search.empty() && entries.size() <= most_explained;
  std::string text;
  for (const auto& component : ordered_components(listing, catalogue)) {
    const auto& group = by_component[component.name];
    if (group.empty()) continue;
    text += style.wrap(fmt::format("{} {}", style.paint(Tone::bold, printable(component.title)),
                                   style.paint(Tone::dim, '(' + component.name + ')')));
    const auto column = in_full ? own_line_indent : summary_column(group, style);
    for (const auto* entry : group) {
      text += list_row(*entry, component.release, installation, column, style);
      if (in_full && !entry->explanation.empty())
        text += style.wrap(printable(entry->explanation), std::string(column, ' '));
    }
    text += '\n';
  }
  return text;
}

std::string no_match_message(const Listing& listing, const Catalogue& catalogue) {
  if (listing.only_set) return "No such variable is set.";
  if (const auto suggestion = suggest(catalogue, listing.search))
    return fmt::format("No variable matches. Did you mean {}?", suggestion->entry->name);
  if (listing.search.empty()) return "No variable matches those options.";
  return fmt::format(
      "No variable matches '{}'.\n"
      "If that is a program, start it through envtune to see which variables it and its libraries read:\n"
      "envtune trace -- COMMAND, as in: envtune trace -- python main.py\n"
      "Or search for a library or a topic, as in: envtune list pytorch memory",
      printable(listing.search));
}

/// Names only: the value of a variable that the catalogue does not know may be a secret.
std::string set_but_unknown(const Catalogue& catalogue, const Environment& environment) {
  std::vector<std::string> names;
  for (const auto& [name, value] : environment.variables) {
    if (const auto suggestion = suggest(catalogue, name)) {
      names.push_back(fmt::format("{} (did you mean {}?)", printable(name), suggestion->entry->name));
    } else if (looks_like_gpu_variable(catalogue, name) && catalogue.find_any(name) == nullptr) {
      names.push_back(printable(name));
    }
  }
  return names.empty() ? "" : fmt::format("\nSet, but not in the catalogue: {}.", join(names, ", "));
}

std::string list_text(const Listing& listing, const Catalogue& catalogue, const Environment& environment,
                      const Style& style) {
  const auto is_set = [&](const Entry* entry) { return environment.has(entry->name); };
  auto shown = listing.entries;
  const auto hidden = std::erase_if(shown, [&](const Entry* entry) {
    return entry->status == Status::undocumented && !listing.all && listing.search.empty() && !is_set(entry);
  });

  auto footer = listing.entries.empty() ? no_match_message(listing, catalogue)
                                        : count_of(shown.size(), "variable") + '.';
  if (std::ranges::any_of(shown, is_set)) footer += " * marks what is set now.";
  if (hidden > 0)
    footer += fmt::format(" --all adds {}, and the names that are not described yet.",
                          count_of(hidden, "undocumented name"));
  if (listing.only_set) footer += set_but_unknown(catalogue, environment);
  if (!shown.empty())
    footer +=
        "\nFor details: envtune explain " +
        (shown.size() == 1 || match_of(shown[0]->name, listing.search) == NameMatch::whole ? shown[0]->name
                                                                                           : "NAME");
  return list_groups(listing, shown, catalogue, environment, style) + style.wrap(footer);
}

std::optional<std::string> chosen_component(const Arguments& arguments, const Catalogue& catalogue) {
  const auto word = arguments.text("component");
  if (!word) return std::nullopt;
  std::vector<std::string> names;
  std::vector<std::string> by_first_word;
  for (const auto& component : catalogue.components()) {
    if (component.name == lower(*word) || lower(component.title) == lower(*word)) return component.name;
    if (component.name.starts_with(lower(*word) + '-')) by_first_word.push_back(component.name);
    names.push_back(component.name);
  }
  if (by_first_word.size() == 1) return by_first_word.front();
  arguments.reject("component", join_words(names, "or"));
}

std::vector<const Entry*> matching_entries(const Arguments& arguments, const Catalogue& catalogue,
                                           const Environment& environment) {
  const auto component = chosen_component(arguments, catalogue);
  const auto purpose = arguments.choice<Purpose>("purpose");
  const bool only_set = arguments.has("set");
  const auto text = search_of(arguments);
  const auto is_chosen = [&](std::string_view name, std::string_view its_component) {
    return (!component || its_component == *component) && (!only_set || environment.has(name));
  };
  auto entries = search_entries(catalogue.entries(is_chosen), text);
  // Mere names are thousands, and have no text to search. So a search falls back on them.
  const auto* named = catalogue.find_any(catalogue.find_any(text) != nullptr ? text : upper(text));
  if (arguments.has("all") || only_set || (entries.empty() && !text.empty()) ||
      (named != nullptr && named->is_mere_name)) {
    const auto words = split(text, ' ');
    const auto names = catalogue.mere_names([&](std::string_view name, std::string_view its_component) {
      const auto is_in_name = [&](std::string_view word) { return contains_ignoring_case(name, word); };
      return is_chosen(name, its_component) && std::ranges::all_of(words, is_in_name);
    });
    entries.insert(entries.end(), names.begin(), names.end());
  }
  std::erase_if(entries, [&](const Entry* entry) { return purpose && entry->purpose != purpose; });
  if (!text.empty())
    std::ranges::stable_sort(entries, {}, [&](const Entry* entry) { return match_of(entry->name, text); });
  return entries;
}

Json list_json(const std::vector<const Entry*>& entries, const Environment& environment) {
  Json variables = Json::array();
  for (const auto* entry : entries) {
    variables.push_back(entry_json(*entry));
    variables.back()["set_to"] = environment.get(entry->name);
  }
  return {{"variables", std::move(variables)}};
}

bool is_plain(const Arguments& arguments) {
  return arguments.words().empty() &&
         std::ranges::none_of(std::array{"component", "purpose", "set", "all", "html", "json"},
                              [&](const char* option) { return arguments.has(option); });
}

/// It shows a line for each entry, so only those that are set are parsed whole.
std::string plain_list_text(const Catalogue& catalogue, const Environment& environment) {
  const auto outlines = catalogue.outlines();
  Listing listing;
  for (const auto& [name, outline] : outlines)
    listing.entries.push_back(environment.has(name) ? catalogue.find(name) : &outline);
  return list_text(listing, catalogue, environment, output_style());
}

ExitCode run_list(const Arguments& arguments) {
  const auto catalogue = catalogue_of(arguments);
  auto environment = os::current_environment();
  environment = NameSpellings(catalogue, environment).of(environment);
  for (auto& [name, value] : environment.variables) value = *without_credentials(Setting{name, value}).value;
  if (is_plain(arguments)) {
    print(plain_list_text(catalogue, environment));
    return ExitCode::done;
  }
  const auto entries = matching_entries(arguments, catalogue, environment);
  const auto page = arguments.text("html");
  if (page) write_page(*page, catalogue_page(entries, catalogue));
  if (arguments.has("json")) {
    print_json(list_json(entries, environment));
    return ExitCode::done;
  }
  if (page) {
    print(fmt::format("Wrote {} to {}\n", count_of(entries.size(), "variable"), shell_word(*page)));
    return ExitCode::done;
  }
  const Listing listing{
      .entries = entries,
      .search = search_of(arguments),
      .only_set = arguments.has("set"),
      .all = arguments.has("all") || arguments.choice<Purpose>("purpose") == Purpose::unknown};
  print(list_text(listing, catalogue, environment, output_style()));
  return ExitCode::done;
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .usage = "[TEXT]",
      .question = "Which variables exist?",
      .details =
          "Lists the catalogue by runtime and library, and marks with * what is set now. TEXT searches "
          "names and explanations. Names that a library reads but nobody documents are only counted, unless "
          "you search or ask for --all.",
      .options = {{"component", "COMPONENT",
                   "Only one runtime or library, such as cuda-driver, nccl or pytorch"},
                  {"purpose", "PURPOSE", "Only one purpose, such as performance, memory or debug", 0,
                   all_names<Purpose>()},
                  {"set", "", "Only what is set now"},
                  {"all", "", "Also show undocumented names, and those that are not described yet"},
                  {"html", "FILE", "Write them all as one searchable page"}},
      .examples = {{"Search", "envtune list unified memory"},
                   {"What may make CUDA faster",
                    "envtune list --component cuda-driver --purpose performance"},
                   {"What is set in this shell", "envtune list --set"}},
      .run = run_list,
  };
}

}  // namespace envtune::cli
