#pragma once

#include <span>
#include <string>
#include <vector>

#include "devices/inventory.hpp"
#include "environment/environment.hpp"

namespace envtune {

/// The APIs in which masks leave nothing to compute on. Its text is safe on a terminal.
struct MaskedApis {
  std::vector<std::string> apis;
  std::vector<std::string> models;
  std::vector<std::string> masks;  ///< The names of the variables.
  bool of_gpus = false;

  /// "CUDA_VISIBLE_DEVICES=1 hides NVIDIA A100 from CUDA", with the values that `settings` has.
  [[nodiscard]] std::string cause(const Settings& settings) const;
};

MaskedApis masked_apis_in(const Inventory& inventory, std::span<const Api> apis = all_apis);

}  // namespace envtune
