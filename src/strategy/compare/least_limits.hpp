#pragma once

#include "run/run.hpp"

namespace envtune {

/// The tightest --runs and --max-launches under which every candidate could get some verdict.
struct LeastLimits {
  std::size_t runs = 1;
  std::size_t launches = 1;
};

/// For a try, a sweep or a tune. A gate needs what `worse` does.
LeastLimits least_limits_to_show(Verdict verdict, const Run& run);

}  // namespace envtune
