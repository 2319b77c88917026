# The build tree has the installed layout. The binary finds its helpers and data relative to itself,
# so these folders are fixed and do not follow GNUInstallDirs.
set(ENVTUNE_LIBEXEC_DIR libexec/envtune)
set(ENVTUNE_DATA_DIR share/envtune)

# Builds everything that the envtune binary needs at run time.
add_custom_target(envtune_runtime ALL)

add_library(envtune_options INTERFACE)
target_include_directories(envtune_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(envtune_options INTERFACE fmt::fmt-header-only nlohmann_json::nlohmann_json)
# Designated initialisers leave fields at their defaults on purpose.
target_compile_options(envtune_options INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:C,CXX>,$<BOOL:${ENVTUNE_WERROR}>>:-Werror>")

# False alarms of g++ 13: at any function that takes a temporary and returns a reference, and inside fmt 9.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(envtune_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference;-Wno-array-bounds;-Wno-stringop-overflow>")
endif()

# The name of the subfolders that hold what is particular to this system.
set(ENVTUNE_SYSTEM posix)
if(WIN32)
  set(ENVTUNE_SYSTEM windows)
  target_compile_definitions(envtune_options INTERFACE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX NOGDI)
  # A whole folder in one object file has more sections than the default format can count.
  target_compile_options(envtune_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>")
  # When it optimises, MinGW's g++ keeps values in registers that its own copy of a template leaves alone. The
  # linker may choose another file's copy, which overwrites them.
  target_compile_options(envtune_options INTERFACE "$<$<NOT:$<CONFIG:Debug>>:$<$<COMPILE_LANGUAGE:CXX>:-fno-ipa-ra>>")
  # The limits on nesting are set for the 8 MiB of stack that Linux gives.
  target_link_options(envtune_options INTERFACE LINKER:--stack,8388608)
  # These make the command line and paths UTF-8, in every executable that has these options.
  add_library(envtune_manifest OBJECT
    ${CMAKE_CURRENT_LIST_DIR}/windows/manifest.rc ${CMAKE_CURRENT_LIST_DIR}/windows/utf8_paths.cpp)
  target_link_libraries(envtune_manifest PRIVATE Boost::headers)
  target_include_directories(envtune_manifest PRIVATE ${CMAKE_CURRENT_LIST_DIR}/windows)
  target_sources(envtune_options INTERFACE
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:envtune_manifest>>")
endif()

# envtune_library(<name> [FOLDERS <subfolder>...] [USES <target>...]) defines envtune_<name> from the .cpp files of
# this folder and of those subfolders. A file whose name ends in main.cpp belongs to an executable.
function(envtune_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;USES")
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(envtune_${folder} STATIC ${sources})
  target_link_libraries(envtune_${folder} PUBLIC envtune_options ${arg_USES})
endfunction()

# Puts an executable or a module that envtune starts or preloads into libexec.
function(envtune_helper target)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ENVTUNE_LIBEXEC_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ENVTUNE_LIBEXEC_DIR})
  install(TARGETS ${target} DESTINATION ${ENVTUNE_LIBEXEC_DIR})
  add_dependencies(envtune_runtime ${target})
  get_target_property(type ${target} TYPE)
  if(ENVTUNE_SANITIZE AND type STREQUAL EXECUTABLE)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/driver_host_asan.c)
  endif()
endfunction()

# Ships a source folder as share/envtune/<name>. The build tree links to it, so edits need no rebuild.
function(envtune_data folder name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${ENVTUNE_DATA_DIR})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${ENVTUNE_DATA_DIR}/${name} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION ${ENVTUNE_DATA_DIR}/${name} PATTERN __pycache__ EXCLUDE)
endfunction()
