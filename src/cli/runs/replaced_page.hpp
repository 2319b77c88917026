#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace envtune::cli {

/// Says that `page`, which held `earlier`, was replaced, and how to get that again. What no run file can give
/// again is copied into the state folder.
std::string account_for_replaced(const std::filesystem::path& page, std::string_view earlier);

}  // namespace envtune::cli
