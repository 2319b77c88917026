#pragma once

// Every check, in the order in which they run: its function in checks/, then the kinds of finding that it is
// the first to report. These become the enum Check, and docs/reference/doctor.md describes each. Where two
// checks can see one fault, the one that knows more about it comes first.
#define ENVTUNE_CHECKS(X)                                                          \
  X(check_container, container)                                                    \
  X(check_container_driver, driver_capability)                                     \
  X(check_service_links, service_link)                                             \
  X(check_job, job)                                                                \
  X(check_unexpanded, unexpanded)                                                  \
  X(check_masks, mask, stacked_masks, unread_mask, overridden)                     \
  X(check_folder_variables, toolkit_folder, temporary_folder)                      \
  X(check_values, value, dead_variable, deprecated)                                \
  X(check_pitfalls, pitfall)                                                       \
  X(check_cache_settings, cache_disabled)                                          \
  X(check_debug_switches, debug_switch)                                            \
  X(check_names, name)                                                             \
  X(check_stubs, stubs_folder)                                                     \
  X(check_gpus, integrated_first, device_order)                                    \
  X(check_gfx_overrides, gfx_override)                                             \
  X(check_gpu_options, gpu_option)                                                 \
  X(check_architectures, architecture)                                             \
  X(check_gpu_builds, gpu_build)                                                   \
  X(check_named_toolkit, dropped_card)                                             \
  X(check_toolkit_names, toolkit_mismatch)                                         \
  X(check_windows, non_ascii_path)                                                 \
  X(check_windows_compiler, host_compiler)                                         \
  X(check_driver, stub_driver, driver_mismatch, device_permission, driver_failure) \
  X(check_gpu_present, no_gpu)                                                     \
  X(check_opencl, loader_variable, icd_library, no_icd, unregistered_driver)       \
  X(check_cache_folders, cache_unwritable, cache_full)                             \
  X(check_toolchain, toolkit_newer, compile)                                       \
  X(check_stored_variables, old_window, stored_variable)                           \
  X(check_windows_path, path_list)                                                 \
  X(check_env_file, syntax, env_file)
