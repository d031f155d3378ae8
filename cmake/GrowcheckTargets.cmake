include(CMakePackageConfigHelpers)

set(GROWCHECK_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/growcheck)
set(GROWCHECK_BUNDLE_DIR ${CMAKE_INSTALL_LIBDIR}/growcheck)  # The shared libraries in the tarball

function(growcheck_enable_warnings target)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
      $<$<BOOL:${GROWCHECK_WERROR}>:-Werror>)
  endif()
endfunction()

# Parsing headers dominates the compile time, so each directory is one unity build.
# A file with its own options is compiled separately. Clang's analyser checks the included sources
# only if the unit's name contains "UnifiedSource".
function(growcheck_compile_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GROWCHECK_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME name)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()

# Moves the sources of `target` that match `pattern` to the object library `name`, which has the same
# settings and can be built alone.
function(growcheck_split_objects target name pattern)
  get_target_property(remaining ${target} SOURCES)
  set(moved ${remaining})
  list(FILTER moved INCLUDE REGEX ${pattern})
  list(FILTER remaining EXCLUDE REGEX ${pattern})
  add_library(${name} OBJECT ${moved})
  set_property(TARGET ${target} PROPERTY SOURCES ${remaining} $<TARGET_OBJECTS:${name}>)
  foreach(property COMPILE_FEATURES COMPILE_OPTIONS EXCLUDE_FROM_ALL INCLUDE_DIRECTORIES LINK_LIBRARIES
      UNITY_BUILD UNITY_BUILD_MODE)
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${name} PROPERTY ${property} ${value})
  endforeach()
endfunction()

# A linker keeps the first copy of each template. For a program that is compiled with less
# optimisation than the library, that has to be the library's.
function(growcheck_link_library_first target)
  target_link_options(${target} PRIVATE
    "$<$<PLATFORM_ID:Linux>:SHELL:-Wl,--whole-archive \"$<TARGET_FILE:growcheck_props>\" -Wl,--no-whole-archive>")
endfunction()

# Defines growcheck::NAME from the current directory: header-only, or static if there are sources.
function(growcheck_add_library name)
  set(target growcheck_${name})
  if(ARGN)
    add_library(${target} STATIC ${ARGN})
    # A project that embeds this one should not have to compile it to use the model, nor have to
    # set a build type to get an optimised library.
    if(NOT PROJECT_IS_TOP_LEVEL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
      target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
    endif()
    growcheck_enable_warnings(${target})
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  add_library(growcheck::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} ${scope} cxx_std_20)
  target_include_directories(${target} ${scope}
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(PROJECT_IS_TOP_LEVEL)
    install(DIRECTORY include/ TYPE INCLUDE)
    install(TARGETS ${target} EXPORT ${name})
    install(EXPORT ${name} NAMESPACE growcheck:: DESTINATION ${GROWCHECK_PACKAGE_DIR}
      FILE growcheck-${name}.cmake)
  endif()
endfunction()

# The headers under include/ refer to the rest of the current directory as <growcheck/detail/...>.
# Only the headers that they include transitively are installed there.
function(growcheck_export_detail_headers target)
  set(here ${CMAKE_CURRENT_SOURCE_DIR})
  set(view ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${view}/growcheck)
  file(CREATE_LINK ${here} ${view}/growcheck/detail SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${view}>)
  if(NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()
  file(GLOB pending ${here}/include/growcheck/*.hpp)
  while(pending)
    list(POP_FRONT pending header)
    cmake_path(GET header PARENT_PATH directory)
    file(STRINGS ${header} lines REGEX "^#include (\"|<growcheck/detail/)")
    list(TRANSFORM lines REPLACE "^#include \"(.*)\".*" "${directory}/\\1")
    list(TRANSFORM lines REPLACE "^#include <growcheck/detail/(.*)>.*" "${here}/\\1")
    foreach(included IN LISTS lines)
      file(RELATIVE_PATH name ${here} ${included})
      if(NOT name IN_LIST installed)
        list(APPEND installed ${name})
        list(APPEND pending ${included})
        cmake_path(GET name PARENT_PATH subdirectory)
        install(FILES ${name} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/growcheck/detail/${subdirectory})
      endif()
    endforeach()
  endwhile()
endfunction()

function(growcheck_install_package)
  if(NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()
  set(config ${PROJECT_BINARY_DIR}/package/growcheck-config.cmake)
  set(version ${PROJECT_BINARY_DIR}/package/growcheck-config-version.cmake)
  configure_file(cmake/growcheck-config.cmake.in ${config} @ONLY)
  write_basic_package_version_file(${version} COMPATIBILITY SameMajorVersion)
  install(FILES ${config} ${version} DESTINATION ${GROWCHECK_PACKAGE_DIR})
endfunction()
