envtune_test(strategy
  SOURCES cluster_test.cpp comparison_test.cpp discovery_test.cpp engine_test.cpp false_gains_test.cpp figures_test.cpp gate_test.cpp
          guards_test.cpp launch_recorder_test.cpp planner_test.cpp requirements_test.cpp result_check_test.cpp shards_test.cpp timeouts_test.cpp
  USES envtune_fake_run envtune_planted)
add_subdirectory(tune)
add_subdirectory(bisect)

if(WIN32)
  # Without inlining, the names of its sections pass the 10 MB that an object file may hold.
  target_compile_options(strategy_tests PRIVATE -Og)
  return()
endif()

# Prints a table of docs/figures.md.
add_executable(gate_figures gate_figures.cpp)
target_link_libraries(gate_figures PRIVATE envtune_strategy envtune_planted)
set_target_properties(gate_figures PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
