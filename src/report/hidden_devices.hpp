#pragma once

#include "report/guidance.hpp"

namespace envtune {

/// Variables that left the program without a device. Its text is safe on a terminal.
struct HiddenDevices {
  std::string headline;
  std::string cause;
  Guidance::Step fix;
};

/// By the environment in which the run was made.
std::optional<HiddenDevices> hidden_at_baseline(const Run& run);

/// By the first of the tried settings that hides them, where the baseline has them.
std::optional<HiddenDevices> hidden_by_setting(const Run& run);

/// The cause and the fix, for a terminal.
std::string describe(const HiddenDevices& hidden);

}  // namespace envtune
