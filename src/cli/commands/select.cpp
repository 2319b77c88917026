#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/inspected_system.hpp"
#include "devices/comparison.hpp"
#include "devices/display.hpp"
#include "devices/inventory_json.hpp"
#include "devices/masks/masks.hpp"
#include "devices/selection.hpp"
#include "devices/windows_recipe.hpp"
#include "environment/emit.hpp"
#include "environment/platform.hpp"
#include "os/system.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace envtune::cli {
namespace {

std::vector<std::string> selection_notes(const Selection& selection, const Environment& environment) {
  const bool checked = selection.outcome.basis == Basis::observed;
  std::vector<std::string> notes{fmt::format(
      "{} {}. {}", selection.settings.empty() ? "Nothing needs setting for" : "These settings select",
      join_words(labels_of(selection.chosen, selection.outcome.devices)),
      checked ? "A probe confirmed it." : "This is predicted from the vendors' rules.")};
  for (const auto position : selection.also_visible) {
    const auto& device = selection.outcome.devices[position];
    const auto places = texts_of(device.visible_as, [](const auto& place) { return title_of(place.route); });
    notes.push_back(fmt::format("{} stays visible in {}.", label_of(device), join_words(places)));
  }
  if (const auto caveat = order_caveat(selection.outcome, environment.with(selection.settings))) {
    const auto by_index = [&](std::size_t position) {
      return !selection.outcome.devices[position].has_uuid();
    };
    if (std::ranges::any_of(selection.chosen, by_index)) notes.push_back(*caveat);
  }
  if (const auto caveat = windows_caveat(selection.outcome, environment)) notes.push_back(*caveat);
  return notes;
}

// PowerShell runs on Linux too, so it means Windows only for a machine that is not known to be Linux.
bool is_for_windows(EmitForm form, const InspectedEnvironment& inspected) {
  if (form == EmitForm::powershell) return inspected.saved && inspected.saved->probes.empty();
  return form == EmitForm::cmd || form == EmitForm::setx;
}

// The settings for a Linux machine are pasted there.
EmitForm default_selection_form(const Environment& environment) {
  const auto shell = follows_windows_rules(environment) ? os::shell_in_use() : Syntax::sh;
  if (shell == Syntax::cmd) return EmitForm::cmd;
  return shell == Syntax::powershell ? EmitForm::powershell : EmitForm::sh;
}

bool is_pasted_on_windows(EmitForm form) {
  return has(std::array{EmitForm::cmd, EmitForm::powershell, EmitForm::setx}, form) ||
         (runs_on_windows && form == EmitForm::sh);
}

ExitCode run_select(const Arguments& arguments) {
  // Unquoted, a name such as RTX 4090 arrives as two words.
  const SelectionRequest request{join(arguments.words(), " "), arguments.choice<Api>("api"),
                                 arguments.has("ignore-masks")};
  const auto asked_form = arguments.choice<EmitForm>("emit");
  const auto inspected = read_inspected_environment(arguments);
  auto environment = inspected.environment;
  if (asked_form && is_for_windows(*asked_form, inspected)) environment.apply(windows_mark());
  const auto form = asked_form.value_or(default_selection_form(environment));
  const auto inventory = inspected.inventory_under(environment);
  for (const auto& status : inventory.probes) {
    if (status.is_fault()) warn(describe(status));
  }

  const auto selection = select_devices(inventory, environment, request);
  auto notes = selection_notes(selection, environment);
  if (follows_windows_rules(environment) && is_pasted_on_windows(form))
    std::ranges::move(windows_recipe_notes(selection, environment, syntax_of(form)),
                      std::back_inserter(notes));
  if (arguments.has("json")) {
    print_json({{"settings", settings_json(selection.settings)},
                {"basis", selection.outcome.basis},
                {"devices", devices_json(selection.outcome.devices)},
                {"notes", notes}});
  } else {
    print(emit(selection.settings, form));
  }
  std::ranges::for_each(notes, note);
  if (const auto reach = reach_of(inventory, selection.outcome)) warn(describe(*reach));
  return ExitCode::done;
}

}  // namespace

Command select_command() {
  return {.name = "select",
          .usage = "discrete|ID|TEXT",
          .question = "Which settings show that device and no other?",
          .details =
              "Prints the fewest settings that leave a device alone in every API of its vendor. Name it by "
              "UUID, PCI address or part of its name; 'discrete', 'integrated' and 'cpu' take every device "
              "of that kind. Other vendors' integrated GPUs and CPU devices are hidden too where a variable "
              "can. It chooses only among the devices that your present masks allow, because those may be a "
              "scheduler's allocation.",
          .options = inspection_options(
              {{"api", "API", "Select in this API only: cuda, hip or opencl", 0, all_names<Api>()},
               {"ignore-masks", "", "Also choose among the devices that the present masks hide"},
               {"emit", "FORM",
                "Write for sh (the default; on Windows, the shell in use), fish, powershell or cmd; or as "
                "dotenv, docker, compose, systemd, setx or wrapper",
                0, all_names<EmitForm>()}}),
          .examples = {{"Use the graphics card, not the integrated GPU, in this shell",
                        runs_on_windows ? "envtune select discrete" : "eval \"$(envtune select discrete)\""},
                       {"Choose one card, in OpenCL only", "envtune select 0000:03:00.0 --api opencl"}},
          .run = run_select};
}

}  // namespace envtune::cli
