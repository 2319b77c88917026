add_library(envtune_bisect_simulation STATIC simulation.cpp)
target_link_libraries(envtune_bisect_simulation PUBLIC envtune_fake_run)

envtune_test(bisect SOURCES sides_test.cpp strategy_test.cpp USES envtune_bisect_simulation)

if(WIN32)
  return()
endif()

# Prints the table in docs/figures.md.
add_executable(bisect_figures figures.cpp)
target_link_libraries(bisect_figures PRIVATE envtune_bisect_simulation)
set_target_properties(bisect_figures PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
