#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "devices/masks/masks.hpp"
#include "devices/masks/variables.hpp"
#include "doctor/check.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

using StepKind = MaskStep::Kind;

bool has_step(const MaskReading& reading, StepKind kind) {
  return std::ranges::any_of(reading.steps, [&](const auto& step) { return step.kind == kind; });
}

bool has_gpu_of(std::span<const Device> devices, Vendor vendor) {
  return std::ranges::any_of(devices,
                             [&](const auto& device) { return device.is_gpu() && device.vendor == vendor; });
}

/// The earlier mask within whose result this one's indices count, if that mask changed the list.
const MaskReading* underlying_mask(const MaskedList& list, const MaskReading& reading) {
  const auto& first = list.readings.front();
  const bool stacked =
      first.variable == mask::rocr_visible && &first != &reading && reading.offered != list.unmasked;
  return stacked ? &first : nullptr;
}

std::string explanation_of(const MaskReading& reading) {
  constexpr std::size_t most_sentences = 4;
  std::vector<std::string> sentences;
  for (const auto& step : reading.steps) {
    if (step.kind != StepKind::kept && sentences.size() < most_sentences) sentences.push_back(step.text);
  }
  return join(sentences, " ");
}

Fix mask_fix(const MaskReading& reading) {
  if (lower(trim(reading.value)) == "all")
    return Fix::unset(reading.variable, "Without a mask, every device is visible:");
  if (reading.probably_meant) return {.settings = {{reading.variable, reading.probably_meant}}};
  if (!has(mask::gpu_lists, reading.variable)) return Fix::unset(reading.variable, "Drop this mask:");
  return Fix::unset(reading.variable,
                    "List the devices that you want by number, from 0, with commas. Or drop this mask:");
}

/// People ask for no GPU with -1, and Slurm with NoDevFiles. An empty value is more often a script's variable
/// that was not set.
bool hides_on_purpose(std::string_view value) { return value == "-1" || value == "NoDevFiles"; }

bool is_read_as_it_looks(const MaskReading& reading) {
  return !reading.fatal && !reading.kept.empty() && reading.is_clean();
}

std::string outcome_of(const MaskReading& reading, Api api) {
  if (reading.fatal) return fmt::format("stops {} from starting", title_of(api));
  if (reading.kept.empty()) return fmt::format("hides every device from {}", title_of(api));
  return fmt::format("is not read as it looks, and {} sees {}", title_of(api),
                     count_of(reading.kept.size(), "device"));
}

std::optional<Finding> reading_finding(const CheckedEnvironment& environment, const MaskedList& list,
                                       const MaskReading& reading) {
  const auto shown = environment.show(reading.variable);
  const auto* below = underlying_mask(list, reading);
  if (is_read_as_it_looks(reading)) {
    if (below == nullptr) return std::nullopt;
    return Finding::note(Check::stacked_masks, {reading.variable, below->variable},
                         fmt::format("{} counts from 0 in what {} leaves, not in all of the machine's GPUs.",
                                     shown, environment.show(below->variable)));
  }
  const bool leaves_none = reading.fatal || reading.kept.empty();
  const auto severity = leaves_none && !hides_on_purpose(reading.value) ? Severity::error : Severity::warning;
  const auto effect = fmt::format("{}. {}", outcome_of(reading, list.route.api), explanation_of(reading));
  if (below == nullptr)
    return Finding{Check::mask, severity, {reading.variable}, shown + ' ' + effect, mask_fix(reading)};
  return Finding{Check::stacked_masks,
                 severity,
                 {reading.variable, below->variable},
                 fmt::format("{}, on top of {}, {}", shown, environment.show(below->variable), effect),
                 Fix::unset(reading.variable, fmt::format("Let {} choose alone:", below->variable))};
}

std::optional<Finding> ignored_mask_finding(const CheckedEnvironment& environment,
                                            const MaskReading& reading) {
  const auto hip_mask = environment.get(mask::hip_visible);
  const bool differs = hip_mask && hip_mask != reading.value && !environment.is_computed(mask::hip_visible);
  if (reading.variable != mask::cuda_visible || !differs) return std::nullopt;
  return Finding::warning(
      Check::overridden, {reading.variable, mask::hip_visible},
      fmt::format("{} is ignored by HIP, because {} takes its place.", environment.show(reading.variable),
                  environment.show(mask::hip_visible)),
      Fix::unset(reading.variable));
}

/// Whether what is known of the machine is enough to check a reading.
using ReadingFilter = std::function<bool(const MaskedList&, const MaskReading&)>;

Findings mask_findings(const CheckedEnvironment& environment, std::span<const Device> devices,
                       const ReadingFilter& can_check) {
  Findings findings;
  std::vector<std::string> checked{mask::cuda_order};  // check_values() reports a wrong order.
  const bool has_nvidia = has_gpu_of(devices, Vendor::nvidia);
  for (const auto& list : apply_masks(devices, environment)) {
    for (const auto& reading : list.readings) {
      // HIP reads CUDA's mask too, but beside an NVIDIA card it was not written for HIP.
      const bool meant_for_cuda =
          has_nvidia && list.route.api == Api::hip && reading.variable == mask::cuda_visible;
      const auto* below = underlying_mask(list, reading);
      const bool unknown = environment.is_computed(reading.variable) ||
                           (below != nullptr && environment.is_computed(below->variable));
      if (meant_for_cuda || unknown || reading.offered.empty() || has(checked, reading.variable)) continue;
      checked.push_back(reading.variable);
      if (!can_check(list, reading)) continue;
      auto finding = has_step(reading, StepKind::ignored) ? ignored_mask_finding(environment, reading)
                                                          : reading_finding(environment, list, reading);
      if (finding) findings.push_back(std::move(*finding));
    }
  }
  return findings;
}

Findings mask_findings_without_machine(const CheckedEnvironment& environment) {
  return mask_findings(
      environment, placeholder_gpus(), [&](const MaskedList& list, const MaskReading& reading) {
        // Slurm gives every vendor's mask the same value, and on NVIDIA's GPUs nothing reads AMD's.
        if (reading.variable == mask::gpu_ordinal && reading.value == environment.get(mask::cuda_visible))
          return false;
        const auto names_uuid = [](const auto& any) {
          return contains_ignoring_case(any.value, "GPU-") || contains(any.value, "MIG-");
        };
        if (std::ranges::any_of(list.readings, names_uuid)) return false;
        return !has_step(reading, StepKind::no_such_device) || underlying_mask(list, reading) != nullptr;
      });
}

/// Beside an AMD card, people hide NVIDIA's with CUDA's mask, which HIP reads too unless it has its own.
void mind_amd_cards(Finding& finding, const CheckedEnvironment& environment,
                    std::span<const Device> devices) {
  const auto value = environment.get(mask::cuda_visible).value_or("");
  if (finding.check != Check::mask || finding.variables.front() != mask::cuda_visible || value != "-1" ||
      !has_gpu_of(devices, Vendor::nvidia))
    return;
  const auto lists = apply_masks(devices, environment.with({{mask::cuda_visible}}));
  const auto hip = std::ranges::find(lists, Route{Api::hip}, &MaskedList::route);
  if (hip == lists.end()) return;
  std::vector<std::string> cards;
  for (std::size_t index = 0; index < hip->visible.size(); ++index) {
    if (devices[hip->visible[index]].kind == DeviceKind::discrete) cards.push_back(std::to_string(index));
  }
  if (cards.empty()) return;
  if (environment.non_empty(mask::hip_visible)) {
    finding.severity = Severity::note;
    return;
  }
  finding.message += " HIP reads this mask too, so it also hides AMD's cards.";
  finding.fix = {.advice = "To hide only NVIDIA's cards, give HIP a mask of its own:",
                 .settings = {{mask::hip_visible, join(cards, ",")}}};
}

void check_unread_masks(const CheckedEnvironment& environment, std::span<const Device> devices,
                        Diagnosis& diagnosis) {
  // Slurm sets every vendor's mask, so one that is set together with CUDA's is no mistake.
  if (environment.has(mask::cuda_visible)) return;
  const bool has_amd = has_gpu_of(devices, Vendor::amd);
  if (has_amd && environment.has(mask::gpu_ordinal)) {
    diagnosis.add(Finding::note(Check::unread_mask, {mask::gpu_ordinal},
                                fmt::format("{} hides GPUs from OpenCL only. {} hides them from HIP too.",
                                            environment.show(mask::gpu_ordinal),
                                            environment.windows ? mask::hip_visible : mask::rocr_visible)));
  }
  if (has_amd || !has_gpu_of(devices, Vendor::nvidia)) return;
  for (const auto* name : {mask::hip_visible, mask::rocr_visible, mask::gpu_ordinal}) {
    if (!environment.has(name)) continue;
    diagnosis.add(Finding::warning(
        Check::unread_mask, {name},
        environment.show(name) + " hides nothing: it is for AMD's GPUs, and these are NVIDIA's.",
        Fix::unset(name, fmt::format("To choose among them, set {} in its place.", mask::cuda_visible))));
  }
}

}  // namespace

/// Masks that hide every device, lose entries or stack. Where no GPU is known, it finds what would be
/// wrong on any machine.
void check_masks(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  const auto is_set = [&](std::string_view name) { return environment.has(name); };
  if (std::ranges::none_of(mask::all_variables, is_set)) return;
  if (input.inventory != nullptr) {
    const auto& devices = input.inventory->devices;
    for (auto& finding : mask_findings(environment, devices, [](const auto&, const auto&) { return true; })) {
      mind_amd_cards(finding, environment, devices);
      diagnosis.add(std::move(finding));
    }
    check_unread_masks(environment, devices, diagnosis);
    if (std::ranges::any_of(devices, &Device::is_gpu)) return;
  }
  for (auto& finding : mask_findings_without_machine(environment)) {
    // Without a GPU a mask does no harm yet, and test machines often set one that hides all.
    if (input.inventory != nullptr) {
      const auto value = environment.get(finding.variables.front()).value_or("");
      finding.severity = value.empty() || hides_on_purpose(value)
                             ? Severity::note
                             : std::max(finding.severity, Severity::warning);
    }
    diagnosis.add(std::move(finding));
  }
}

}  // namespace envtune
