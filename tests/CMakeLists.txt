find_package(GTest CONFIG REQUIRED)
find_package(benchmark CONFIG QUIET)
include(GoogleTest)
include(docs/examples.cmake)

# Tests spend their time in the library, so they use -O0 to compile faster.
function(growcheck_set_test_options target)
  target_compile_options(${target} PRIVATE -O0)
  growcheck_enable_warnings(${target})
  growcheck_compile_by_directory(${target})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER sources EXCLUDE REGEX "/write_go_program\\.cpp$")
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC . ${examples})
set_property(SOURCE support/shell.cpp PROPERTY COMPILE_DEFINITIONS
  GROWCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GROWCHECK_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC growcheck_driver GTest::gtest)
growcheck_set_test_options(test_support)

function(growcheck_add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE GROWCHECK_HAS_Z3=$<BOOL:${GROWCHECK_HAS_Z3}>)
  growcheck_set_test_options(${name})
  growcheck_link_library_first(${name})
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS model/*.cpp reference/*.cpp props/*.cpp cli/*.cpp docs/*.cpp)
if(NOT GROWCHECK_HAS_Z3)
  list(FILTER sources EXCLUDE REGEX "/proof_test\\.cpp$")
endif()
growcheck_add_test_program(growcheck_tests ${sources})
# These files are CPU-bound, so they are optimised.
set_property(SOURCE props/conformance/programs/fault_injecting_interpreter.cpp reference/oracle_test.cpp PROPERTY COMPILE_OPTIONS -O1)

# A version manager's `python3` is a script that takes longer to start than many tests take to run.
execute_process(COMMAND python3 -c "import sys; print(sys.executable, end='')" OUTPUT_VARIABLE python ERROR_QUIET)
if(python)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
  file(CREATE_LINK ${python} ${CMAKE_CURRENT_BINARY_DIR}/bin/python3 SYMBOLIC)
endif()

set(core_tests "Append.*:Slices.*:Oracle.*:Recordings.*:Catalogue.*:Refutations.*")
gtest_discover_tests(growcheck_tests DISCOVERY_TIMEOUT 60 TEST_FILTER ${core_tests}
  PROPERTIES TIMEOUT 3600 LABELS core)
gtest_discover_tests(growcheck_tests DISCOVERY_TIMEOUT 60 TEST_FILTER -${core_tests}
  PROPERTIES TIMEOUT 3600 ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/bin)

add_executable(adapter ${examples}/adapter.cpp)
target_compile_features(adapter PRIVATE cxx_std_20)
growcheck_enable_warnings(adapter)
add_dependencies(growcheck_tests growcheck adapter)

# The consumer tests build these. This only tells clang-tidy how.
file(GLOB sources ${examples}/use_*.cpp)
add_library(library_examples OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(library_examples PRIVATE growcheck::props)

add_subdirectory(faulty)
add_subdirectory(consumers)

# These need real Go, so they are not part of ctest: see cmake/dev.sh.
file(GLOB sources CONFIGURE_DEPENDS live/*.cpp)
growcheck_add_test_program(live_tests EXCLUDE_FROM_ALL ${sources}
  props/conformance/programs/fault_injecting_interpreter.cpp)
add_dependencies(live_tests growcheck adapter)
add_executable(write_go_program EXCLUDE_FROM_ALL support/write_go_program.cpp)
target_link_libraries(write_go_program PRIVATE test_support)
growcheck_set_test_options(write_go_program)

if(benchmark_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS benchmarks/*.cpp)
  add_executable(benchmarks EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(benchmarks PRIVATE test_support benchmark::benchmark)
  add_dependencies(benchmarks growcheck)
  growcheck_enable_warnings(benchmarks)
  growcheck_link_library_first(benchmarks)
endif()
