#include "doctor/container_gpus.hpp"

#include <algorithm>

#include "devices/masks/masks.hpp"
#include "devices/masks/variables.hpp"
#include "text/quantity.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

std::size_t count_devices_with(const Container& container, std::string_view part) {
  return static_cast<std::size_t>(
      std::ranges::count_if(container.devices, [&](const auto& device) { return contains(device, part); }));
}

std::optional<ContainerGpus> requested_gpus(const Container& container) {
  if (container.gpus_are_computed) return std::nullopt;
  if (!container.gpu_ids.empty() && !has(container.gpu_ids, "all"))
    return ContainerGpus{container.gpu_ids.size(), container.gpu_ids, Vendor::nvidia};
  if (container.gpu_count.value_or(0) == 0) return std::nullopt;
  return ContainerGpus{.count = *container.gpu_count,
                       .vendor = container.scheduled ? std::nullopt : std::optional(Vendor::nvidia)};
}

/// ROCm uses the GPUs whose render nodes it can open.
std::optional<ContainerGpus> gpus_by_render_nodes(const Container& container) {
  const auto count = count_devices_with(container, "/dev/dri/renderD");
  const bool has_all = has(container.devices, "/dev/dri") || has(container.devices, "/dev/dri/");
  if (count == 0 || has_all || count_devices_with(container, "/dev/kfd") == 0) return std::nullopt;
  return ContainerGpus{.count = count, .vendor = Vendor::amd};
}

/// Nothing unless each is found.
std::optional<DeviceList> find_cards(const ContainerGpus& gpus, const DeviceList& cards,
                                     std::span<const Device> devices) {
  if (gpus.ids.empty()) {
    // Docker takes the first ones. Among like cards it does not matter which a scheduler takes.
    const auto name = [&](std::size_t card) { return devices[card].name; };
    const bool are_alike = std::ranges::adjacent_find(cards, std::not_equal_to(), name) == cards.end();
    if (gpus.vendor != Vendor::nvidia && !are_alike) return std::nullopt;
    return DeviceList(cards.begin(), cards.begin() + static_cast<std::ptrdiff_t>(gpus.count));
  }
  DeviceList found;
  for (std::size_t index = 0; index < cards.size(); ++index) {
    const auto names_it = [&](const std::string& id) {
      return id == std::to_string(index) ||
             (id.starts_with("GPU-") && devices[cards[index]].uuid.starts_with(id));
    };
    if (std::ranges::any_of(gpus.ids, names_it)) found.push_back(cards[index]);
  }
  return found.size() == gpus.count ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<ContainerGpus> container_gpus(const CheckedEnvironment& environment,
                                            const Catalogue& catalogue) {
  if (const auto& container = environment.source.container) {
    if (container->privileged) return std::nullopt;
    // Docker writes such a request over the variable.
    if (container->asks_for_gpus) return requested_gpus(*container);
    if (auto gpus = gpus_by_render_nodes(*container)) return gpus;
  }
  const auto& name = catalogue.facts().containers.gpu_list;
  auto ids = listed_gpus(environment, name);
  if (ids.empty() || !may_be_container(environment, catalogue)) return std::nullopt;
  return ContainerGpus{ids.size(), std::move(ids), Vendor::nvidia, name};
}

std::optional<Inventory> within_container(Inventory machine, const CheckedEnvironment& environment,
                                          const Catalogue& catalogue) {
  const auto gpus = container_gpus(environment, catalogue);
  DeviceList withheld;
  for (const auto vendor : {Vendor::nvidia, Vendor::amd}) {
    auto cards = cards_of(vendor, machine.devices);
    // Where a variable shows that a GPU is wanted, it is checked as if that had been given.
    const bool wants_none = !may_get_gpus_of(vendor, environment) &&
                            variables_for(vendor, environment, catalogue).empty() &&
                            !environment.has(mask::cuda_visible);
    if (wants_none || (vendor == Vendor::nvidia && lists_no_gpu(environment, catalogue))) {
      withheld.insert(withheld.end(), cards.begin(), cards.end());
    } else if (gpus && gpus->vendor.value_or(vendor) == vendor && cards.size() > gpus->count) {
      const auto given = find_cards(*gpus, cards, machine.devices);
      if (!given) return std::nullopt;
      std::erase_if(cards, [&](std::size_t card) { return has(*given, card); });
      withheld.insert(withheld.end(), cards.begin(), cards.end());
    }
  }
  std::ranges::sort(withheld, std::greater());
  for (const auto card : withheld)
    machine.devices.erase(machine.devices.begin() + static_cast<std::ptrdiff_t>(card));
  if (!withheld.empty() && std::ranges::none_of(machine.devices, &Device::is_gpu)) return std::nullopt;
  return machine;
}

bool may_be_container(const CheckedEnvironment& environment, const Catalogue& catalogue) {
  const auto& source = environment.source;
  if (source.container || has(std::array{Syntax::dotenv, Syntax::docker, Syntax::dockerfile}, source.syntax))
    return true;
  return source.is_record && !source.windows && source.syntax != Syntax::systemd &&
         std::ranges::none_of(catalogue.facts().containers.host_marks,
                              [&](const auto& name) { return environment.has(name); });
}

bool is_started_container(const FileEnvironment& source) {
  return source.container && !source.container->image.empty() && source.syntax != Syntax::dockerfile;
}

bool lists_no_gpu(const CheckedEnvironment& environment, const Catalogue& catalogue) {
  const auto& container = environment.source.container;
  if (!container || !is_started_container(environment.source) || container->asks_for_gpus ||
      container->scheduled || container->privileged || !container->devices.empty())
    return false;
  const auto& list = catalogue.facts().containers.gpu_list;
  const auto value = environment.get(list);
  return value && has(std::array{"", "none", "void"}, *value) && !environment.is_computed(list);
}

bool may_get_gpus_of(Vendor vendor, const CheckedEnvironment& environment) {
  if (!environment.source.container || environment.source.syntax == Syntax::dockerfile) return true;
  const auto& container = *environment.source.container;
  if (container.asks_for_gpus || container.gpus_are_computed || container.privileged) return true;
  const bool is_amd = vendor == Vendor::amd;
  const auto* maker = is_amd ? "amd" : "nvidia";
  // /dev/dxg is the GPU of WSL.
  return contains(container.runtime, maker) || contains(container.runtime, "$") ||
         std::ranges::any_of(container.devices, [&](const std::string& device) {
           return contains(device, maker) || contains(device, "$") || contains(device, "/dev/dxg") ||
                  device == "/dev" || (is_amd && contains(device, "/dev/kfd"));
         });
}

std::vector<std::string> variables_for(Vendor vendor, const CheckedEnvironment& environment,
                                       const Catalogue& catalogue) {
  std::vector<std::string> names;
  for (const auto& [name, value] : environment.variables) {
    const auto* entry = catalogue.find(name);
    if (entry == nullptr || has(std::array{"", "-1", "none", "void"}, value) || environment.is_computed(name))
      continue;
    const bool for_cuda =
        has(entry->runtimes, Runtime::cuda) || name == catalogue.facts().containers.gpu_list;
    if (vendor == Vendor::nvidia ? for_cuda : !for_cuda && has(entry->runtimes, Runtime::hip))
      names.push_back(name);
  }
  return names;
}

std::vector<std::string> listed_gpus(const CheckedEnvironment& environment, std::string_view name) {
  constexpr std::size_t most_gpus = 256;
  const auto value = environment.non_empty(name);
  if (!value || environment.is_computed(name)) return {};
  std::vector<std::string> ids;
  for (const auto entry : split(*value, ',')) {
    const auto id = trim(entry);
    if (id.empty()) continue;
    const bool is_id =
        parse_integer(id).value_or(-1) >= 0 || id.starts_with("GPU-") || id.starts_with("MIG-");
    if (!is_id || ids.size() == most_gpus) return {};
    add_once(ids, std::string(id));
  }
  return ids;
}

DeviceList cards_of(Vendor vendor, std::span<const Device> devices) {
  DeviceList cards;
  for (std::size_t position = 0; position < devices.size(); ++position) {
    if (devices[position].vendor == vendor && devices[position].is_gpu()) cards.push_back(position);
  }
  return vendor == Vendor::nvidia ? in_pci_order(cards, devices).value_or(cards) : cards;
}

std::string first_indices(std::size_t count) {
  std::vector<std::string> indices;
  for (std::size_t index = 0; index < count; ++index) indices.push_back(std::to_string(index));
  return join(indices, ",");
}

}  // namespace envtune
