#include "devices/masked_apis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "environment/credentials.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace envtune {

std::string MaskedApis::cause(const Settings& settings) const {
  constexpr std::size_t longest_setting = 70;
  const auto named = texts_of(masks, [&](const std::string& name) {
    const auto set = std::ranges::find(settings, name, &Setting::name);
    return set == settings.end() ? printable(name)
                                 : shorten(describe(without_credentials(*set)), longest_setting);
  });
  return fmt::format("{} {} {} from {}", join_words(named), masks.size() == 1 ? "hides" : "hide",
                     join_words(models), join_words(apis));
}

MaskedApis masked_apis_in(const Inventory& inventory, std::span<const Api> apis) {
  const auto& devices = inventory.devices;
  const bool shows_card = std::ranges::any_of(
      devices, [](const Device& it) { return it.kind == DeviceKind::discrete && it.is_visible(); });
  MaskedApis masked{.of_gpus = std::ranges::any_of(devices, &Device::is_gpu)};
  // Beside a card, a CPU or an integrated GPU is hidden on purpose.
  const auto matters = [&](const Device& it) {
    return it.is_gpu() == masked.of_gpus && (!shows_card || it.kind != DeviceKind::integrated);
  };
  for (const auto api : apis) {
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

}  // namespace envtune
