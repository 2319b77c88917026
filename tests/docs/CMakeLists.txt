if(WIN32)
  envtune_skipped_test(docs_pages "reads the help of the Linux binary")
  envtune_skipped_test(docs_tutorial "needs bash, Perl and the GNU C library")
  return()
endif()
# The tests of the commands take the sanitizers through the same code, in less time.
if(ENVTUNE_SANITIZE)
  return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(name pages tutorial)
  add_test(NAME docs_${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:envtune>)
endforeach()
