#pragma once

#include "catalogue/catalogue.hpp"
#include "run/plan.hpp"
#include "trace/trace.hpp"

namespace envtune {

/// The shared libraries that a launch loaded, and the Python packages that it loaded one from or that the
/// catalogue knows.
std::vector<Library> libraries_in(const Trace& trace, const Catalogue& catalogue,
                                  const Environment& baseline);

}  // namespace envtune
