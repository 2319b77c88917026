#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "devices/inventory.hpp"
#include "devices/masks/reading.hpp"
#include "environment/environment.hpp"

// The vendors' mask rules, as pure functions. docs/reference/visibility.md gives the source of each.
namespace envtune {

/// What the masks leave of one API's or one OpenCL platform's list.
struct MaskedList {
  Route route;
  DeviceList unmasked;
  DeviceList visible;

  /// One per variable that is set, in the order applied. A variable that masks two lists is in both:
  /// CUDA_* also mask NVIDIA's OpenCL, and ROCR_VISIBLE_DEVICES masks HIP and AMD's OpenCL.
  std::vector<MaskReading> readings;

  std::map<std::size_t, std::size_t> instance_counts;  ///< How many devices a visible card in MIG mode is.
  std::vector<std::string> hidden_instances;  ///< Those of such cards that the mask leaves out, by UUID.
};

std::vector<std::string> labels_of(const DeviceList& list, std::span<const Device> devices);

/// Whether its names ignore case, or it has OS=Windows_NT as a saved one does. AMD's rules differ there.
bool follows_windows_rules(const Environment& environment);

/// The variables that mask that list on the environment's system, in the order applied; none for platforms
/// whose rules are unknown.
std::vector<std::string> mask_variables_of(const Route& route, const Environment& environment = {});

/// One list for each route that `devices` have.
std::vector<MaskedList> apply_masks(std::span<const Device> devices, const Environment& environment);

/// Devices for checking a mask when the real machine is unknown: so many that any likely index exists.
/// NVIDIA's come first, then AMD's. Each is named by its index, as in "GPU 3", and none has a UUID.
std::vector<Device> placeholder_gpus();
constexpr std::size_t placeholder_gpus_per_vendor = 64;

/// For each hidden device of `list`, by position, the variables that take part in hiding it.
std::map<std::size_t, std::vector<std::string>> hiding_variables(const MaskedList& list,
                                                                 std::span<const Device> devices,
                                                                 const Environment& environment);

/// Gives each card those of `list.hidden_instances` that are its own.
void mark_hidden_instances(const MaskedList& list, std::span<Device> devices);

/// `machine` with the visible_as and hidden_by that the rules give under `environment`.
Inventory predict(Inventory machine, const Environment& environment);

/// True for a prediction with different NVIDIA models, which CUDA sorts by its own estimate of their speed.
bool cuda_order_is_unknown(const Inventory& inventory, const Environment& environment);

/// A sentence for each list in which the drivers contradict the rules.
std::vector<std::string> disagreements(const Inventory& observed, const Environment& environment);

// The rules of each vendor. Each narrows `list.visible`, which starts as `list.unmasked`, and adds a reading
// for each of its variables that is set.
void apply_cuda_masks(MaskedList& list, std::span<const Device> devices, const Environment& environment);
void apply_amd_masks(MaskedList& list, std::span<const Device> devices, const Environment& environment);
void apply_pocl_mask(MaskedList& list, std::span<const Device> devices, const Environment& environment);

/// Narrows what CUDA's masks left of a list that has cards in MIG mode to what one process can use.
void apply_mig_limits(MaskedList& list, std::span<const Device> devices);

/// The instances of `card` that one entry of CUDA's mask stands for: all, if it names the card itself.
std::vector<MigInstance> mig_instances_named(std::string_view entry, const Device& card);

/// `list` by PCI address, as nvidia-smi numbers it; nothing when that order is unknown.
std::optional<DeviceList> in_pci_order(DeviceList list, std::span<const Device> devices);

/// The word of POCL_DEVICES that creates this device, if it is one of PoCL's CPU devices.
std::optional<std::string> pocl_driver_of(const Device& device);

}  // namespace envtune
