#include "report/hidden_devices.hpp"

#include <fmt/format.h>

#include "devices/masked_apis.hpp"
#include "devices/masks/variables.hpp"
#include "environment/user_shell.hpp"
#include "report/catalogue_facts.hpp"
#include "report/phrases.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

std::vector<std::string> lines_to_restore(const std::vector<std::string>& names, const Settings& values) {
  return texts_of(names, [&](const std::string& name) {
    const auto found = std::ranges::find(values, name, &Setting::name);
    return line_to_paste(found == values.end() ? Setting{name} : *found, user_shell());
  });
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
  hidden.cause = fmt::format("{}, so the program could not use it{}.", masked.cause(segment.variables),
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
                         masked.cause(tried) + '.', how_to_drop(tried, run)};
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
