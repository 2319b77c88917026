#include "report/page/documents.hpp"

#include <algorithm>
#include <set>

#include "report/page/views.hpp"
#include "text/json.hpp"

namespace envtune {
namespace {

using page::View;
using ListedNames = std::set<std::string_view>;

View choice_view(const ValueChoice& choice) { return {{"value", choice.value}, {"meaning", choice.meaning}}; }

/// A list such as "See also" links to those of its names that the page has.
View fact_items(const std::string& text, const ListedNames& listed) {
  const auto items = split(text, ',');
  if (std::ranges::none_of(items, [&](std::string_view item) { return listed.contains(trim(item)); }))
    return {};
  return array_of(items, [&](std::string_view item) {
    return View{{"item", trim(item)},
                {"is_listed", listed.contains(trim(item))},
                {"is_first", item.data() == text.data()}};
  });
}

View entry_facts(const Entry& entry, const Release& release, const ListedNames& listed) {
  auto facts = View::array();
  const auto add = [&](std::string_view label, const std::string& text) {
    if (!text.empty())
      facts.push_back({{"label", label}, {"text", text}, {"items", fact_items(text, listed)}});
  };
  for (const auto& [label, text] : entry_rows(entry, release)) add(label, text);
  add("Also found as", join(entry.keywords, ", "));
  return facts;
}

View report_view(const ReportedGain& report) {
  return {{"gain", report.gain}, {"links", page::sources_view({&report.source, 1})}};
}

View advice_view(const AdviceText& advice) {
  return {{"values", advice.values},
          {"drawback", advice.drawback},
          {"reports", array_of(advice.reports, report_view)}};
}

View entry_view(const Entry& entry, const Release& release, const ListedNames& listed) {
  auto options = View::array();
  for (const auto& key : entry.value.keys)
    options.push_back({{"key", key.name}, {"summary", key.summary}, {"explanation", key.explanation}});
  return {{"variable", entry.name},
          {"summary", entry.summary},
          {"explanation", entry.explanation},
          {"purpose", name_of(entry.purpose)},
          {"status", entry.status == Status::documented ? "" : entry.status_name()},
          {"risks", array_of(entry.risks, [](Risk risk) { return describe(risk); })},
          {"facts", entry_facts(entry, release, listed)},
          {"is_mere_name", entry.is_mere_name},
          {"advice", array_of(advice_texts(entry), advice_view)},
          {"choices", array_of(entry.value.choices, choice_view)},
          {"options", std::move(options)},
          {"sources", page::sources_view(entry.sources)}};
}

}  // namespace

std::string catalogue_page(std::span<const Entry* const> entries, const Catalogue& catalogue) {
  std::vector<const Entry*> explained_first(entries.begin(), entries.end());
  std::ranges::stable_partition(explained_first,
                                [](const Entry* entry) { return entry->status != Status::undocumented; });

  ListedNames listed;
  for (const auto* entry : entries) listed.insert(entry->name);

  auto components = View::array();
  for (const auto& component : catalogue.components()) {
    auto own = View::array();
    for (const auto* entry : explained_first) {
      if (entry->component == component.name) own.push_back(entry_view(*entry, component.release, listed));
    }
    if (!own.empty())
      components.push_back({{"component", component.name},
                            {"title", component.title},
                            {"size", own.size()},
                            {"entries", std::move(own)}});
  }
  const View view{{"title", "GPU environment variables"},
                  {"count", count_of(entries.size(), "variable")},
                  {"is_whole", listed.size() >= catalogue.names().size()},
                  {"purposes", all_names<Purpose>()},
                  {"components", std::move(components)}};
  return page::fill_template("catalogue", view, page::Markup::html);
}

}  // namespace envtune
