#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "devices/masks/reading.hpp"
#include "doctor/check.hpp"

// Which of a machine's GPUs a container gets. They are numbered from 0 inside it.
namespace envtune {

struct ContainerGpus {
  std::size_t count = 0;
  std::vector<std::string> ids;  ///< The host's numbers or UUIDs. Empty where only the count is known.
  std::optional<Vendor> vendor;  ///< Unknown for a pod.
  std::string variable;          ///< The one that lists them, if any.
};

/// Nothing outside a container, or where it gets all of them, none, or a part that reading cannot tell.
std::optional<ContainerGpus> container_gpus(const CheckedEnvironment& environment,
                                            const Catalogue& catalogue);

/// The machine less the GPUs that a container does not get. Nothing when it gets none, or unknown ones.
std::optional<Inventory> within_container(Inventory machine, const CheckedEnvironment& environment,
                                          const Catalogue& catalogue);

/// Whether the environment is a container's, or a list that may well have been taken in or written for one.
bool may_be_container(const CheckedEnvironment& environment, const Catalogue& catalogue);

/// Whether the file says in full how the container is started, as a Dockerfile does not.
bool is_started_container(const FileEnvironment& source);

/// Whether its list of NVIDIA GPUs asks for none, and nothing else brings it one.
bool lists_no_gpu(const CheckedEnvironment& environment, const Catalogue& catalogue);

/// Whether its device files or its runtime may bring it that maker's GPUs.
bool may_get_gpus_of(Vendor vendor, const CheckedEnvironment& environment);

/// The variables that are set for that maker's GPUs alone, apart from masks that ask for none.
std::vector<std::string> variables_for(Vendor vendor, const CheckedEnvironment& environment,
                                       const Catalogue& catalogue);

/// The entries of a variable that is known to list GPUs by number or UUID. Empty for anything else.
std::vector<std::string> listed_gpus(const CheckedEnvironment& environment, std::string_view name);

/// One maker's GPUs, in the order that the host's numbers count them.
DeviceList cards_of(Vendor vendor, std::span<const Device> devices);

/// "0,1,2" for 3.
std::string first_indices(std::size_t count);

}  // namespace envtune
