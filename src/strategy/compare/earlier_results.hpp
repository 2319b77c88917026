#pragma once

#include <span>

#include "run/run.hpp"

// Whether a recheck's baseline still computes what it did. The launches are a baseline's, and none failed.
namespace envtune {

/// The results that all of the launches gave alike.
std::vector<EarlierResult> steady_results(const CheckRule& rule, std::span<const Launch* const> launches);

/// The first of `then` that the launches still give, but never within the rule's tolerance.
std::optional<ChangedResult> first_changed(std::span<const EarlierResult> then, const CheckRule& rule,
                                           std::span<const Launch* const> launches);

}  // namespace envtune
