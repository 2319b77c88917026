#include "report/page/named_runs.hpp"

#include <array>

#include "report/page/documents.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

using Escape = std::pair<std::string_view, char>;

constexpr auto markup_escapes =
    std::to_array<Escape>({{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}});
constexpr auto csv_escapes = std::to_array<Escape>({{"\"\"", '"'}});

std::string unescaped(std::string_view text, std::span<const Escape> escapes, bool by_backslash) {
  std::string plain;
  while (!text.empty()) {
    if (by_backslash && text.size() > 1 && text.front() == '\\') {
      plain += text[1];
      text.remove_prefix(2);
      continue;
    }
    const auto escape =
        std::ranges::find_if(escapes, [&](const Escape& it) { return text.starts_with(it.first); });
    plain += escape == escapes.end() ? text.front() : escape->second;
    text.remove_prefix(escape == escapes.end() ? 1 : escape->first.size());
  }
  return plain;
}

std::vector<std::string> first_cells_of(std::string_view csv) {
  static const Pattern first_cell(R"re(\n(?:"((?:[^"\n]|"")*)"|([^",\n]+)),)re");
  std::vector<std::string> cells;
  for (const auto& groups : first_cell.matches(csv))
    add_once(cells, unescaped(groups[0].empty() ? groups[1] : groups[0], csv_escapes, false));
  return cells;
}

}  // namespace

std::vector<std::string> run_files_named_in(std::string_view report) {
  if (is_csv_report(report)) return first_cells_of(report);
  static const Pattern in_page("<dt>(Run file|Shard files)</dt><dd>([^<]*)</dd>");
  static const Pattern in_markdown(R"(\n- (Run file|Shard files): ([^\r\n]*))");
  const bool is_markdown = !is_page(report);
  std::vector<std::string> files;
  for (const auto& groups : (is_markdown ? in_markdown : in_page).matches(report)) {
    const auto text = unescaped(groups[1], markup_escapes, is_markdown);
    for (const auto file : groups[0] == "Run file" ? std::vector<std::string_view>{text} : split(text, ','))
      files.emplace_back(trim(file));
  }
  return files;
}

}  // namespace envtune
