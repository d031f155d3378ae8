find_package(CLI11 CONFIG REQUIRED)

# The commands are not performance-critical, so they use -Og to compile faster.
function(growcheck_add_cli_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE growcheck_driver CLI11::CLI11)
  target_compile_definitions(${name} PRIVATE GROWCHECK_VERSION="${PROJECT_VERSION}")
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Og>)
  growcheck_enable_warnings(${name})
  growcheck_compile_by_directory(${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(verify_sources main.cpp options.cpp target_options.cpp verify.cpp)
list(REMOVE_ITEM sources ${verify_sources} verify_only.cpp)
growcheck_add_cli_objects(growcheck_verify_command ${verify_sources})
growcheck_add_cli_objects(growcheck_commands ${sources})
set_property(SOURCE serve.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

# The command with only `verify`. It needs half of the code, so `cmake/dev.sh verify` runs it first.
growcheck_add_cli_objects(growcheck_verify_only verify_only.cpp)
add_executable(growcheck_verify $<TARGET_OBJECTS:growcheck_verify_props> $<TARGET_OBJECTS:growcheck_verify_driver>
  $<TARGET_OBJECTS:growcheck_verify_command> $<TARGET_OBJECTS:growcheck_verify_only>)
target_link_libraries(growcheck_verify PRIVATE growcheck_verify_props growcheck_verify_driver)

add_executable(growcheck $<TARGET_OBJECTS:growcheck_verify_command> $<TARGET_OBJECTS:growcheck_commands>)
target_link_libraries(growcheck PRIVATE growcheck_driver)
growcheck_link_library_first(growcheck)
set_target_properties(growcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  file(RELATIVE_PATH bundle /${CMAKE_INSTALL_BINDIR} /${GROWCHECK_BUNDLE_DIR})
  set_target_properties(growcheck PROPERTIES INSTALL_RPATH $ORIGIN/${bundle})
  # Unlike DT_RUNPATH, DT_RPATH also applies to the dependencies of a bundled library.
  target_link_options(growcheck PRIVATE LINKER:--disable-new-dtags)
endif()
install(TARGETS growcheck)
