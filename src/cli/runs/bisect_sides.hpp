#pragma once

#include "cli/name_spellings.hpp"
#include "cli/runs/session.hpp"

// From bisect's options to its two environments. The session's baseline comes as the caller's environment,
// and becomes the good side. Whatever is wrong throws UsageError.
namespace envtune::cli {

enum class Side { good, bad };

/// Returns nullopt for a side without a file.
std::optional<bisect::SideFile> read_side(const SideSources& sources, Side side, NameSpellings& spellings);

Settings differences_within_limit(const bisect::Sides& sides, const Catalogue& catalogue);

/// The bad side must still have each value that the run file withholds.
void require_withheld_values(const Options& options, const bisect::Sides& sides);

/// Also gives `options` the differences, as they may be stored.
void take_sides(const Arguments& arguments, const Catalogue& catalogue, Options& options, Session& session);

/// For a resume. The run file lacks most values, so they must still be where they were.
void restore_sides(const Options& options, const Catalogue& catalogue, Session& session);

/// A side, or else the caller's environment, on whose PATH the program is. That one side lacks it is a
/// result.
Environment where_found(const Program& program, const bisect::Sides& sides);

/// Warns of masks that reach further than the caller's, and returns those of a bisection that hide every GPU.
std::vector<Variation> check_masks(const Options& options, const Catalogue& catalogue,
                                   const Environment& baseline, const Inventory& devices);

/// Teaches the session the credentials of both its sides.
void hide_sides(Session& session);

}  // namespace envtune::cli
