#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "doctor/check.hpp"
#include "os/registry.hpp"

namespace envtune {

/// A variable that Windows gives to each new window.
struct StoredVariable {
  std::string name;  ///< In capitals.
  std::string text;
  bool expands = false;  ///< Windows fills in each %NAME%.
  os::Hive hive = os::Hive::user;
};

/// What the registry says of the Windows machine that doctor runs on.
struct WindowsMachine {
  os::RegistryKey machine_variables;
  os::RegistryKey user_variables;
  os::RegistryKey machine_opencl_vendors;
  os::RegistryKey user_opencl_vendors;
  std::vector<os::DisplayDevice> display_devices;
  std::optional<os::Moment> variables_taken;  ///< The earliest that the checked environment was made.
  bool checks_other_process = false;

  /// Those that are not empty, the machine's first.
  [[nodiscard]] std::vector<StoredVariable> stored() const;
  [[nodiscard]] std::optional<StoredVariable> stored(std::string_view name, os::Hive hive) const;

  /// The user's, or else the machine's. Path is the exception: new windows get both.
  [[nodiscard]] std::optional<StoredVariable> in_force(std::string_view name) const;

  /// With each %NAME% filled in that is stored, or that `environment` has.
  [[nodiscard]] std::string filled_in(std::string_view text, const Environment& environment) const;

  /// Whether a variable there was stored after the checked environment was made.
  [[nodiscard]] bool changed_since_taken(os::Hive hive) const;

  [[nodiscard]] bool has_nvidia_card() const;
};

inline constexpr std::string_view opencl_vendors_key = R"(SOFTWARE\Khronos\OpenCL\Vendors)";

/// For the environment of that process, or else envtune's own.
WindowsMachine read_windows_machine(std::optional<os::ProcessId> process);

std::string_view stored_for(os::Hive hive);  ///< "your account" or "the machine".

/// The start of a sentence of advice: "Open … from the Start menu", with the rights that it takes.
std::string how_to_edit(os::Hive hive);

/// Why Windows left a %NAME% of that variable as it is in `part`, which the checked environment has.
std::optional<std::string> why_unexpanded(const StoredVariable& variable, std::string_view part,
                                          const CheckInput& input);

/// The folders of a list, without the empty ones.
std::vector<std::string> folders_in_list(std::string_view list);

/// By its name, a folder of a GPU toolkit or of Visual Studio's compiler.
bool is_gpu_software_folder(std::string_view folder);

/// System32, if the environment tells where Windows is.
std::optional<std::filesystem::path> system32_of(const CheckedEnvironment& environment);

/// A folder for TEMP that can be written, and has only ASCII in its path.
std::optional<std::string> sound_temporary_folder(const CheckedEnvironment& environment);

// The parts of other checks that only Windows has. Each is in a file of checks/.

/// Whether the folders of CUDA_PATH are on Path.
void check_toolkit_on_path(const CheckInput& input, Diagnosis& diagnosis);
void check_windows_temporary_folders(const CheckedEnvironment& environment, Diagnosis& diagnosis);

/// For a runtime that does not work.
std::optional<Finding> windows_driver_fault(const CheckInput& input, const ProbeStatus& status);
void check_stray_nvcuda(const CheckedEnvironment& environment, Diagnosis& diagnosis);

/// Adds to a finding that its variable is stored, since a pasted fix then mends only one window.
void say_where_stored(Finding& finding, const CheckInput& input);

}  // namespace envtune
