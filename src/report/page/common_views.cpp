#include <array>

#include "environment/shell.hpp"
#include "report/page/views.hpp"
#include "report/phrases.hpp"
#include "text/json.hpp"
#include "text/unicode.hpp"

namespace envtune::page {

View settings_view(const Settings& settings) {
  auto view = View::array();
  for (const auto& [name, value] : settings) {
    view.push_back({{"variable", name},
                    {"is_explained", false},
                    {"prefix", value ? "" : "-u "},
                    {"suffix", value ? "=" + shell_word(*value) : ""}});
  }
  return view;
}

View verdict_view(std::optional<Verdict> verdict) {
  if (!verdict) return {{"kind", "unjudged"}, {"word", "not judged"}, {"sign", ""}};
  // In the order of Verdict. With a sign, no verdict is told by its colour alone.
  constexpr std::array signs{"✕", "≠", "⊘", "◆", "▲", "▼", "?", "="};
  static_assert(signs.size() == names_of(Verdict{}).size());
  return {{"kind", name_of(*verdict)},
          {"word", name_of(*verdict)},
          {"sign", signs.at(static_cast<std::size_t>(*verdict))}};
}

View verdict_view(const CandidateVerdict& candidate) {
  auto view = verdict_view(candidate.verdict);
  view["word"] = verdict_label(candidate);
  return view;
}

View lines_view(std::string_view text) {
  if (trim(text).empty()) return View::array();
  return array_of(split(text.substr(0, text.find_last_not_of('\n') + 1), '\n'), printable);
}

View sources_view(std::span<const std::string> addresses) {
  auto view = View::array();
  for (const std::string_view address : addresses) {
    // A run file may come from anyone, and other schemes can run code.
    constexpr std::string_view scheme = "https://";
    if (!address.starts_with(scheme)) continue;
    view.push_back({{"address", address}, {"host", split(address.substr(scheme.size()), '/').front()}});
  }
  return view;
}

}  // namespace envtune::page
