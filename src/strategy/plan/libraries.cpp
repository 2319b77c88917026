#include "strategy/plan/libraries.hpp"

#include <map>
#include <set>

#include "os/file_system.hpp"
#include "os/host.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

using LibrariesByName = std::map<std::string, Library>;

// libcudart.so.12 is a link to libcudart.so.12.4.127.
std::filesystem::path behind_links(std::filesystem::path file) {
  constexpr int most_links = 8;
  for (int link = 0; link < most_links; ++link) file = os::target_of_link(file).value_or(file);
  return file;
}

Library shared_library(const std::filesystem::path& file) {
  const auto loaded_as = file.filename().string();
  const auto real = behind_links(file).filename().string();
  const auto numbers = real.find(".so.");
  return {loaded_as.substr(
              0, loaded_as.find(".so.") == std::string::npos ? loaded_as.size() : loaded_as.find(".so.") + 3),
          numbers == std::string::npos ? "" : real.substr(numbers + 4),
          os::facts_of_file(file).value_or(os::FileFacts{}).size};
}

// "torch" for site-packages/torch/lib/libc10.so. Empty for a file of no package.
std::string package_of(const std::filesystem::path& file) {
  std::string before;
  for (const auto& part : file) {
    if (before == "site-packages" || before == "dist-packages") return lower(part.string());
    before = part.string();
  }
  return {};
}

// pip records a package in a folder named NAME-VERSION.dist-info. NVIDIA's many share the folder "nvidia".
void add_packages(const std::filesystem::path& folder, const std::set<std::string>& wanted,
                  LibrariesByName& libraries) {
  for (const auto& item : os::files_in(folder)) {
    const auto record = lower(item.stem().string());
    const auto hyphen = record.find('-');
    if (item.extension() != ".dist-info" || hyphen == std::string::npos) continue;
    const auto name = record.substr(0, hyphen);
    if (wanted.contains(name) || wanted.contains(name.substr(0, name.find('_'))))
      libraries.try_emplace(name, Library{name, record.substr(hyphen + 1)});
  }
}

std::set<std::string> catalogued_packages(const Catalogue& catalogue) {
  std::set<std::string> packages;
  for (const auto& component : catalogue.components()) {
    for (auto package : component.release.python_packages) {
      std::ranges::replace(package, '-', '_');
      packages.insert(lower(package));
    }
  }
  return packages;
}

}  // namespace

std::vector<Library> libraries_in(const Trace& trace, const Catalogue& catalogue,
                                  const Environment& baseline) {
  LibrariesByName libraries;
  auto packages = catalogued_packages(catalogue);
  for (const auto& file : trace.library_files) {
    if (auto package = package_of(file); !package.empty()) {
      packages.insert(std::move(package));
    } else if (!contains(file.filename().string(), "envtune") &&
               file.parent_path().filename() != "lib-dynload") {
      const auto library = shared_library(file);
      libraries.try_emplace(library.name, library);
    }
  }
  auto folders = trace.package_folders();
  const auto is_python = [](const std::string& program) { return lower(program).starts_with("python"); };
  if (folders.empty() && std::ranges::any_of(trace.programs, is_python))
    folders = os::python_package_folders(baseline);
  for (const auto& folder : folders) add_packages(folder, packages, libraries);

  std::vector<Library> sorted;
  for (auto& [name, library] : libraries) sorted.push_back(std::move(library));
  return sorted;
}

}  // namespace envtune
