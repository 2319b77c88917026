envtune_test(report SOURCES doctor_page_test.cpp report_test.cpp USES envtune_fake_run envtune_page)

if(WIN32)
  envtune_skipped_test(report_browser "drives the Linux binary and Chromium")
  return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Every *_test.py here, in one browser.
add_test(NAME report_browser
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test_case.py $<TARGET_FILE:envtune>)
set_tests_properties(report_browser PROPERTIES SKIP_RETURN_CODE 77 LABELS browser)
