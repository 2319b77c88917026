#include "report/page/doctor_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "doctor/output.hpp"
#include "report/phrases.hpp"
#include "text/json.hpp"
#include "text/quantity.hpp"
#include "text/unicode.hpp"

namespace envtune::page {
namespace {

/// Such as "Remove A and B". Empty for a fix that changes no variable.
std::string step_title(const Finding& finding) {
  std::vector<std::string> removed;
  std::vector<std::string> set;
  for (const auto& [name, value] : finding.fix.settings) (value ? set : removed).push_back(excerpt(name));
  if (set.empty() && removed.empty()) return "";
  if (set.empty())
    return (finding.fix.advice.empty() ? "Remove " : "Change or remove ") + join_words(removed);
  if (!removed.empty()) return fmt::format("Replace {} with {}", join_words(removed), join_words(set));
  return (finding.check == Check::syntax || finding.check == Check::value ? "Correct " : "Set ") +
         join_words(set);
}

std::string visibility_of(const Device& device) {
  auto places = places_of(device);
  if (!places.empty()) places = {"visible as " + join_words(places)};
  std::map<std::vector<std::string>, std::vector<std::string>> apis_by_variables;
  for (const auto& [api, variables] : device.hidden_by)
    apis_by_variables[variables].emplace_back(title_of(api));
  for (const auto& [variables, apis] : apis_by_variables)
    places.push_back(fmt::format("hidden from {} by {}", join_words(apis), join_words(variables)));
  return places.empty() ? "hidden" : join(places, "; ");
}

/// The view of a diagnosis. No text of the user's enters it but through `text`.
class DoctorView {
 public:
  DoctorView(const Diagnosis& diagnosis, const Catalogue& catalogue, Redactor redactor)
      : diagnosis_(diagnosis), catalogue_(catalogue), redactor_(std::move(redactor)) {}

  View whole(const DoctorContext& context) {
    // First, so that UUIDs are numbered in the order of the devices.
    const auto device_groups = devices();
    const auto& findings = diagnosis_.findings;
    auto views = View::array();
    for (const auto& each : findings) views.push_back(finding(each, views.size() + 1));
    const auto set = variables();
    const auto no_gpu = std::ranges::find(findings, Check::no_gpu, &Finding::check);
    const auto& machine = context.machine;
    return {{"title", verdict_of(diagnosis_)},
            {"state", diagnosis_.has_problems() ? name_of(findings.front().severity) : "healthy"},
            {"consequence", consequence_of(diagnosis_)},
            {"no_gpu",
             no_gpu == findings.end() || no_gpu->severity != Severity::note ? "" : text(no_gpu->message)},
            {"subject", text(context.subject)},
            {"has_problems", diagnosis_.has_problems()},
            {"where_fixes_go", where_fixes_go(diagnosis_)},
            {"bisect_advice", bisect_advice()},
            {"bisect_example", bisect_example},
            {"has_findings", !findings.empty()},
            {"findings", std::move(views)},
            {"version", context.version},
            {"date", context.time.substr(0, context.time.find('T'))},
            {"system", text(machine.system)},
            {"processor", machine.processor},
            {"cores", count_of(machine.cores, "core")},
            {"memory", format_bytes(machine.memory)},
            {"checked", array_of(diagnosis_.checked, [&](const auto& it) { return area(it); })},
            {"libraries", libraries()},
            {"has_devices", !device_groups.empty()},
            {"device_groups", device_groups},
            {"has_variables", !set.empty()},
            {"variables", set}};
  }

 private:
  std::string text(std::string_view raw) { return redactor_.redacted(printable(raw)); }

  View area(const Diagnosis::Area& area) { return {{"label", area.name}, {"text", text(area.summary)}}; }

  /// A fix that names the home folder still works with $HOME, where sh would fill that in.
  std::string line_of_fix(std::string_view line, Syntax syntax) {
    auto shown = text(line);
    if (syntax != Syntax::sh || shown.find_first_of("'\\") != std::string::npos) return shown;
    constexpr std::string_view mark = "[$HOME]";
    for (auto at = shown.find(mark); at != std::string::npos; at = shown.find(mark))
      shown.replace(at, mark.size(), "${HOME}");
    return shown;
  }

  View finding(const Finding& finding, std::size_t number) {
    std::vector<std::string> lines;
    bool is_redacted = false;
    for (const auto& block : finding.to_paste) {
      for (const auto line : split(block, '\n')) {
        lines.push_back(line_of_fix(line, finding.syntax));
        is_redacted |= lines.back() != line && contains(lines.back(), "[");
      }
    }
    // Comments alone, such as "Remove A from line 6", are nothing to copy.
    auto advice = text(finding.fix.advice);
    const auto mark = comment("", finding.syntax);
    if (std::ranges::all_of(lines, [&](const std::string& line) { return line.starts_with(mark); })) {
      for (const auto& line : std::exchange(lines, {}))
        advice = trim(fmt::format("{} {}", advice, line.substr(mark.size())));
    }
    const auto message = text(finding.message);
    const auto title = text(step_title(finding));
    return {{"number", number},
            {"severity", finding.severity},
            {"is_note", finding.severity == Severity::note},
            {"check", finding.check},
            {"location", text(location_of(finding))},
            {"step", title.empty() ? message.substr(0, message.find(". ")) : title},
            {"message", message},
            {"has_evidence", !finding.evidence.empty()},
            {"evidence", array_of(finding.evidence, [&](const auto& line) { return text(line); })},
            {"advice", advice},
            {"has_lines", !lines.empty()},
            {"lines", lines},
            {"is_redacted", is_redacted}};
  }

  View device(const Device& device, bool is_mask_known) {
    std::vector<std::string> details{device.is_gpu() ? "" : "CPU", device.gfx_target, device.pci_bus_id};
    if (!device.driver_version.empty()) details.push_back("driver " + device.driver_version);
    if (device.has_uuid()) details.push_back(device.uuid);
    std::erase(details, "");
    return {{"device", text(device.name)},
            {"details", text(join(details, ", "))},
            {"is_hidden", is_mask_known && !device.is_visible()},
            {"visibility", is_mask_known ? text(visibility_of(device)) : "known only when the file is run"}};
  }

  /// Parts that see the same devices share a table.
  View devices() {
    std::vector<std::pair<View, std::vector<std::string>>> groups;
    for (const auto& part : diagnosis_.parts) {
      if (!part.inventory || part.inventory->devices.empty()) continue;
      const View table{{"is_predicted", part.inventory->basis == Basis::predicted},
                       {"rows", array_of(part.inventory->devices,
                                         [&](const auto& it) { return device(it, part.is_mask_known); })}};
      auto same = std::ranges::find_if(groups, [&](const auto& group) { return group.first == table; });
      if (same == groups.end()) same = groups.emplace(same, table, std::vector<std::string>());
      same->second.push_back(part.name);
    }
    for (auto& [table, names] : groups) table["parts"] = text(join_words(names));
    return array_of(groups, [](const auto& group) { return group.first; });
  }

  View libraries() {
    auto views = View::array();
    const auto& inventory = diagnosis_.parts.front().inventory;
    if (!inventory) return views;
    for (const auto& status : inventory->probes) {
      if (status.state == ProbeState::absent) continue;
      std::vector<std::string> facts{status.library, status.version,
                                     status.is_fault() ? describe(status) : ""};
      std::erase(facts, "");
      if (!facts.empty())
        views.push_back({{"label", fmt::format("{} library", title_of(status.probe))},
                         {"text", text(join(facts, ", "))}});
    }
    return views;
  }

  View variables() {
    std::map<Setting, std::vector<std::string>> parts_by_setting;
    for (const auto& part : diagnosis_.parts) {
      for (const auto& setting : part.catalogued) parts_by_setting[setting].push_back(part.name);
    }
    return array_of(parts_by_setting, [&](const auto& row) {
      const auto& [setting, parts] = row;
      const auto* entry = catalogue_.find(setting.name);
      return View{{"variable", setting.name},
                  {"value", redactor_.shown_value(setting)},
                  {"parts", text(excerpt(join_words(parts)))},
                  {"summary", entry == nullptr ? "" : entry->summary}};
    });
  }

  const Diagnosis& diagnosis_;
  const Catalogue& catalogue_;
  Redactor redactor_;
};

}  // namespace
}  // namespace envtune::page

namespace envtune {

std::string doctor_page(const Diagnosis& diagnosis, const DoctorContext& context, const Catalogue& catalogue,
                        Redactor redactor, page::Markup markup) {
  const auto view = page::DoctorView(diagnosis, catalogue, std::move(redactor)).whole(context);
  return page::fill_template(markup == page::Markup::html ? "doctor" : "doctor_markdown", view, markup);
}

}  // namespace envtune
