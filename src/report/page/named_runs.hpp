#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace envtune {

/// The run files that a page, a Markdown file or a CSV report was made from, in its order. Version 1.0.0
/// gave their names without the folder.
std::vector<std::string> run_files_named_in(std::string_view report);

}  // namespace envtune
