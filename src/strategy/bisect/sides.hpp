#pragma once

#include "catalogue/catalogue.hpp"
#include "environment/formats/env_file.hpp"
#include "run/plan.hpp"

// The two environments that bisect compares. docs/reference/bisect.md has the rules.
namespace envtune::bisect {

struct SideFile {
  FileEnvironment environment;
  Settings settings;                  ///< Those that it sets for certain.
  std::vector<Inclusion> inclusions;  ///< Which are not opened.
};

struct Sides {
  Environment good;
  Environment bad;
  std::vector<LeftOut> kept;  ///< Limits and a scheduler's masks that one side would otherwise have lost.
  std::optional<SideFile> bad_file;
};

Sides make_sides(const Environment& caller, const std::optional<SideFile>& good,
                 const std::optional<SideFile>& bad, const Catalogue& catalogue, bool ignore_masks);

/// For compare, whose old file is the good side. What the new one drops is unset, whatever the caller has.
Sides make_compared_sides(const Environment& caller, const SideFile& old_file, const SideFile& new_file,
                          const Catalogue& catalogue, bool ignore_masks);

/// False for a name that tells of the moment, such as PWD, or that no process can be given.
bool can_be_varied(const std::string& name);

/// What turns the good side into the bad one. The likeliest causes come first, where partners cost least.
Settings differences_between(const Sides& sides, const Catalogue& catalogue);

}  // namespace envtune::bisect
