#pragma once

#include "cli/runs/session.hpp"

// compare's two files. The session's baseline comes as the caller's environment. Whatever is wrong throws
// UsageError.
namespace envtune::cli {

/// The old file makes the baseline, and `options` get the differences, as they may be stored.
void take_compared_files(const Arguments& arguments, const Catalogue& catalogue, Options& options,
                         Session& session);

/// Gives a saved run the baseline that it has in place of the caller's, if any. A file is read again only for
/// values that the run file lacks.
void restore_baseline(const Options& options, const Catalogue& catalogue, Session& session);

}  // namespace envtune::cli
