#pragma once

#include <cstddef>
#include <string_view>

// Past any of these, a file is refused. docs/reference/env-files.md states them.
namespace envtune {

constexpr std::size_t env_file_size_limit = std::size_t{16} << 20;

struct FileLimit {
  std::size_t most;
  std::string_view what;

  /// Throws UsageError when `count` is past it.
  void require(std::size_t count) const;
};

constexpr FileLimit assignment_limit{50'000, "variables in all its environments together"};
constexpr FileLimit environment_limit{1'000, "services or differently set commands"};
constexpr FileLimit value_limit{500'000, "values in its YAML or JSON, or words in one command"};
constexpr FileLimit depth_limit{64, "levels of nesting"};
constexpr FileLimit expansion_limit{env_file_size_limit,
                                    "bytes once its variables and aliases are filled in"};

}  // namespace envtune
