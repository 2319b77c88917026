#include "report/hidden_devices.hpp"

#include <fmt/format.h>

#include "devices/masks/variables.hpp"
#include "environment/user_shell.hpp"
#include "report/catalogue_facts.hpp"
#include "report/phrases.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

// The APIs in which masks leave nothing to compute on.
struct MaskedApis {
  std::vector<std::string> apis;
  std::vector<std::string> models;
  std::vector<std::string> masks;
  bool of_gpus = false;
};

MaskedApis masked_apis_in(const Inventory& inventory) {
  const auto& devices = inventory.devices;
  const bool shows_card = std::ranges::any_of(
      devices, [](const Device& it) { return it.kind == DeviceKind::discrete && it.is_visible(); });
  MaskedApis masked{.of_gpus = std::ranges::any_of(devices, &Device::is_gpu)};
  // Beside a card, a CPU or an integrated GPU is hidden on purpose.
  const auto matters = [&](const Device& it) {
    return it.is_gpu() == masked.of_gpus && !(shows_card && it.kind == DeviceKind::integrated);
  };
  for (const auto api : all_apis) {
    if (std::ranges::any_of(devices, [&](const Device& it) { return matters(it) && it.placement(api); }))
      continue;
    for (const auto& device : devices) {
      const auto masks = device.variables_hiding(api);
      if (!matters(device) || masks.empty()) continue;
      add_once(masked.apis, std::string(title_of(api)));
      add_once(masked.models, printable(device.name));
      for (const auto& mask : masks) add_once(masked.masks, mask);
    }
  }
  return masked;
}

Setting value_among(const Settings& settings, const std::string& name) {
  const auto found = std::ranges::find(settings, name, &Setting::name);
  return found == settings.end() ? Setting{name} : *found;
}

std::string what_masks_hide(const MaskedApis& masked, const Settings& settings) {
  const auto masks = texts_of(masked.masks, [&](const std::string& name) {
    return has_name(settings, name) ? in_brief({{value_among(settings, name)}}) : printable(name);
  });
  return fmt::format("{} {} {} from {}", join_words(masks), masks.size() == 1 ? "hides" : "hide",
                     join_words(masked.models), join_words(masked.apis));
}

std::vector<std::string> lines_to_restore(const std::vector<std::string>& names, const Settings& values) {
  return texts_of(names,
                  [&](const auto& name) { return line_to_paste(value_among(values, name), user_shell()); });
}

Guidance::Step how_to_drop(const Settings& tried, const Run& run) {
  const auto names = texts_of(tried, &Setting::name);
  return {"Do not use it. If you have set it already, undo that with:",
          lines_to_restore(names, run.segments.front().variables)};
}

}  // namespace

std::optional<HiddenDevices> hidden_at_baseline(const Run& run) {
  // A launcher's host has other devices than the program, and bisect names a mask itself.
  if (run.launcher() || run.options.mode == Mode::bisect) return std::nullopt;
  const auto& segment = run.segments.front();
  const auto masked = masked_apis_in(segment.devices);
  // Whoever chooses OpenCL's drivers does not miss the one for the CPU.
  const auto is_no_loss = [&](const std::string& name) {
    return !masked.of_gpus && has(mask::loader_variables, name);
  };
  if (std::ranges::all_of(masked.masks, is_no_loss)) return std::nullopt;
  HiddenDevices hidden;
  hidden.headline = fmt::format("Your environment hid the {}.", masked.of_gpus ? "GPU" : "device");
  hidden.cause =
      fmt::format("{}, so the program could not use it{}.", what_masks_hide(masked, segment.variables),
                  masked.of_gpus ? ", and may have run on the CPU" : "");
  if (ran_in_scheduler_job(segment)) {
    hidden.fix = {"This was a scheduler's job, so ask the scheduler for a GPU, and measure again."};
  } else {
    hidden.fix = {"Unless you meant that, paste this and measure again:", lines_to_restore(masked.masks, {})};
  }
  return hidden;
}

std::optional<HiddenDevices> hidden_by_setting(const Run& run) {
  if (run.launcher() || run.options.mode == Mode::bisect) return std::nullopt;
  for (const auto& candidate : run.plan.candidates) {
    if (!candidate.devices) continue;
    const auto masked = masked_apis_in(*candidate.devices);
    if (masked.apis.size() <= masked_apis_in(run.baseline_devices(candidate)).apis.size()) continue;
    auto tried = candidate.variation.settings;
    std::erase_if(tried, [&](const Setting& it) { return !has(masked.masks, it.name); });
    return HiddenDevices{fmt::format("A setting hid the {}.", masked.of_gpus ? "GPU" : "device"),
                         what_masks_hide(masked, tried) + '.', how_to_drop(tried, run)};
  }
  if (run.plan.hiding_every_gpu.empty()) return std::nullopt;
  const auto& hiding = run.plan.hiding_every_gpu.front();
  return HiddenDevices{"A setting hid the GPU.",
                       in_brief(hiding) + " hides every GPU, so it was not launched.",
                       how_to_drop(hiding.settings, run)};
}

std::string describe(const HiddenDevices& hidden) {
  auto text = fmt::format("{} {} {}", hidden.headline, hidden.cause, hidden.fix.sentence);
  for (const auto& line : hidden.fix.lines) text += "\n  " + line;
  return text;
}

}  // namespace envtune
