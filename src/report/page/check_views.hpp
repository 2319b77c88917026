#pragma once

#include "report/page/views.hpp"

namespace envtune::page {

/// An answer_view, with the advice of a gate, a recheck or a compare in the place of the usual one.
View with_advice_of_check(View answer, const JudgedRun& judged);

/// Then beside now. Null unless the run is a recheck.
View recheck_view(const JudgedRun& judged);

}  // namespace envtune::page
