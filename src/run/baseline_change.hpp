#pragma once

#include "run/run.hpp"

namespace envtune {

/// Tells one value from another without giving away what may be a secret.
std::string fingerprint_of(const std::string& value);

/// Replaces each credential among its variables with a fingerprint.
void hide_credentials(Segment& segment);

/// Of an uncatalogued variable that was not under test.
bool may_have_been_set(const Segment& segment, const std::string& name);

/// `now`, as the catalogue that `then` was made with would have recorded it.
Segment as_recorded_for(const Segment& then, Segment now);

BaselineChange baseline_change(const Segment& from, const Segment& to);

/// "A=1 -u B", or "A=1 and its own value of C". Safe on a terminal.
std::string describe(const BaselineChange& change);

}  // namespace envtune
