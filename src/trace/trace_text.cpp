#include "trace/trace_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "catalogue/suggest.hpp"
#include "environment/credentials.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"
#include "trace/findings.hpp"

namespace envtune {
namespace {

constexpr std::size_t most_names_in_brief = 40;
constexpr std::size_t widest_name = 80;
constexpr std::size_t widest_setting = 60;

std::string shown_name(std::string_view name) { return shorten(printable(name), widest_name); }

std::string more_names(std::size_t count) { return fmt::format("and {} more (see --all)", count); }

class TraceWriter {
 public:
  TraceWriter(const Trace& trace, const Environment& environment, const Catalogue& catalogue,
              TraceDetail detail, const Style& style)
      : trace_(trace), environment_(environment), catalogue_(catalogue), detail_(detail), style_(style) {}

  [[nodiscard]] std::string report(const TraceFindings& findings) const {
    std::string text = findings.readers.empty() ? style_.wrap("No variable was seen read.") + "\n" : "";
    for (const auto& reader : findings.readers) text += reader_section(reader) + "\n";
    text += named_section(findings.named);
    text += remarks("Set, but not seen read", findings.unread,
                    [&](const auto& name) { return why_unread(name); });
    text += remarks("Set, and possibly read unseen", findings.possibly_read,
                    [](const auto&) { return "Its reader ran, and reads in a way that no trace can see."; });
    text += remarks("Set, and Windows cannot show whether it is read", findings.not_found,
                    [&](const auto& name) { return why_unread(name); });
    text += remarks("Overwritten by the program", findings.overwritten, [](const auto&) {
      return "It changed or unset your value, for itself or for a program that it started.";
    });
    text += remarks("Set too late", findings.changed_after_read, [&](const std::string& name) {
      return fmt::format(
          "The program changed it after it had been read (by {}). Set it before the program starts.",
          printable(join_words(texts_of(trace_.find(name)->read_by), "or")));
    });
    return text + blind_spots();
  }

  [[nodiscard]] std::string named_section(const NamedVariables& named) const {
    std::map<std::string, std::vector<std::string>> by_file;
    for (const auto& [name, files] : named) {
      for (const auto& file : files) by_file[file].push_back(name);
    }
    std::string text;
    for (const auto& [file, names] : by_file) {
      text += style_.wrap(fmt::format("{} names {}, which it may read unseen",
                                      style_.paint(Tone::bold, shown_name(file)),
                                      count_of(names.size(), "variable"))) +
              variable_rows(names) + "\n";
    }
    return text;
  }

 private:
  [[nodiscard]] std::string blind_spots_on_windows() const {
    std::string text;
    if (trace_.misses_python_reads) {
      text += style_.wrap(
          "A Python ran that could not be watched: it is portable or packaged, or was started with -E, -I, "
          "-S or a PYTHONPATH of its own. The catalogued packages whose DLLs it loaded were searched for "
          "names. Scripts, and packages that are only Python, were not.");
    }
    return text +
           style_.wrap(
               "On Windows envtune cannot see what compiled code reads, only what Python code reads. It "
               "lists the catalogued names that stand in the programs and DLLs that were loaded. A name "
               "there may go unread, and one that is missing may still matter. To be sure, measure it: "
               "envtune try NAME=VALUE -- COMMAND");
  }

  [[nodiscard]] std::string blind_spots() const {
    if (trace_.misses_compiled_reads) return blind_spots_on_windows();
    std::string text;
    if (trace_.truncated) {
      text += style_.wrap("The program used more names than a trace can hold, so some are missing.");
    }
    if (trace_.ran_shell())
      text += style_.wrap("A shell ran, and what a shell reads as $NAME cannot be seen.");
    return text +
           style_.wrap(
               "Blind spots: static binaries, walks over the whole of environ (as in AMD's HIP and OpenCL), "
               "children started without LD_PRELOAD, Python run with -E, -I or -S, and reads that happen "
               "only on a cold cache or with other input. So what was not seen read may still matter.");
  }

  [[nodiscard]] std::span<const std::string> listed(std::span<const std::string> names) const {
    return detail_ == TraceDetail::all ? names : names.first(std::min(names.size(), most_names_in_brief));
  }

  [[nodiscard]] std::string setting(const std::string& name) const {
    const auto value = environment_.get(name);
    if (!value || catalogue_.find(name) == nullptr) return shown_name(name);
    return shorten(describe(without_credentials(Setting{name, value})), widest_setting);
  }

  [[nodiscard]] std::string name_list(std::string_view label, std::span<const std::string> names) const {
    if (names.empty()) return {};
    auto shown = texts_of(listed(names), shown_name);
    if (shown.size() < names.size()) shown.push_back(more_names(names.size() - shown.size()));
    return style_.wrap(join(shown, ", "), fmt::format("  {} ", style_.paint(Tone::dim, label)));
  }

  /// A row for each name that the catalogue explains or gives a value for, then the others in brief.
  [[nodiscard]] std::string variable_rows(std::span<const std::string> names) const {
    Table explained{.indent = 2};
    std::vector<std::string> set;
    std::vector<std::string> unset;
    for (const auto& name : names) {
      const Entry* entry = catalogue_.find(name);
      const bool is_set = environment_.has(name);
      if (entry != nullptr && (is_set || entry->status != Status::undocumented)) {
        explained.rows.push_back(
            {is_set ? style_.paint(Tone::good, setting(name)) : name, printable(entry->summary)});
      } else {
        (is_set ? set : unset).push_back(name);
      }
    }
    return explained.render(style_) + name_list("Set:", set) + name_list("Not set:", unset);
  }

  [[nodiscard]] std::string reader_section(const TracedReader& reader) const {
    const auto heading = fmt::format("{} read {}", style_.paint(Tone::bold, shown_name(reader.name)),
                                     count_of(reader.variables.size(), "variable"));
    return style_.wrap(heading) + variable_rows(reader.variables);
  }

  [[nodiscard]] std::string why_unread(const std::string& name) const {
    const Entry* entry = catalogue_.find_any(name);
    if (entry == nullptr) {
      const auto suggestion = suggest(catalogue_, name);
      return suggestion ? fmt::format("Did you mean {}?", suggestion->entry->name)
                        : "It is not in the catalogue.";
    }
    if (entry->is_dead()) return "No current runtime reads it. See: envtune explain " + name;
    const auto& component = catalogue_.component_of(*entry);
    return printable(component.why_unread.empty() ? fmt::format("It belongs to: {}.", component.title)
                                                  : component.why_unread);
  }

  [[nodiscard]] std::string remarks(std::string_view title, std::span<const std::string> names,
                                    const std::function<std::string(const std::string&)>& remark) const {
    if (names.empty()) return {};
    Table table{.indent = 2};
    for (const auto& name : listed(names)) table.rows.push_back({setting(name), remark(name)});
    const std::size_t left_out = names.size() - table.rows.size();
    if (left_out > 0) table.rows.push_back({more_names(left_out), ""});
    return style_.wrap(style_.paint(Tone::warning, title)) + table.render(style_) + "\n";
  }

  const Trace& trace_;
  const Environment& environment_;
  const Catalogue& catalogue_;
  TraceDetail detail_;
  const Style& style_;
};

}  // namespace

std::string trace_text(const Trace& trace, const Environment& environment, const Catalogue& catalogue,
                       TraceDetail detail, const Style& style) {
  const TraceWriter writer(trace, environment, catalogue, detail, style);
  const auto findings = trace_findings(trace, environment, catalogue);
  if (trace.loaded) return writer.report(findings);
  const std::string_view cause =
      trace.misses_compiled_reads
          ? "envtune-trace.exe is missing, or may not debug the program: a virus scanner can cause either."
          : "The program did not load the tracing library: static binaries, setuid programs and those built "
            "for another processor never do.";
  return writer.named_section(findings.named) +
         style.wrap(fmt::format("Nothing could be traced, so no read was seen. {} To test a variable by its "
                                "effect instead: envtune try NAME=VALUE -- COMMAND",
                                cause));
}

}  // namespace envtune
