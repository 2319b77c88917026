#include "report/page/views.hpp"

namespace envtune::page {

View charts_view(const JudgedRun& /*judged*/) { return {}; }

}  // namespace envtune::page
