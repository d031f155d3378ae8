# Runs in cpack, on the staged files. Adds the licence notices of the third-party code to each
# package, and to the tarball every shared library except the C and C++ runtimes.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE command "${CPACK_TEMPORARY_DIRECTORY}/growcheck")
list(FILTER command INCLUDE REGEX "/${CPACK_GROWCHECK_COMMAND}$")
if(NOT command)
  return()
endif()
string(REGEX REPLACE "/${CPACK_GROWCHECK_COMMAND}$" "" prefix "${command}")

# Copies the copyright file of the Debian package that owns `path`, named after its source package.
function(copy_license path)
  file(REAL_PATH "${path}" path)
  execute_process(COMMAND dpkg-query --search "${path}" OUTPUT_VARIABLE owner RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "No licence notice for ${path}: it is not in an installed Debian package")
  endif()
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  execute_process(COMMAND dpkg-query --show "--showformat=\${source:Package}\n" ${package}
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^\n]+" source "${source}")
  file(MAKE_DIRECTORY "${prefix}/${CPACK_GROWCHECK_LICENSE_DIR}")
  file(COPY_FILE /usr/share/doc/${package}/copyright "${prefix}/${CPACK_GROWCHECK_LICENSE_DIR}/${source}.txt")
endfunction()

set(libraries "")
if(NOT CPACK_GENERATOR STREQUAL "DEB")  # The .deb depends on the system's packages instead.
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${command}" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld(64|-linux.*)?\\.so" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
  file(COPY ${libraries} DESTINATION "${prefix}/${CPACK_GROWCHECK_BUNDLE_DIR}" FOLLOW_SYMLINK_CHAIN)
endif()
foreach(path IN LISTS CPACK_GROWCHECK_COMPILED_IN libraries)
  copy_license("${path}")
endforeach()
