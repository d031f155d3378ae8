# Compiles each mistake in a predicate or a proposal. All are in one file, to parse the headers once.
cmake_minimum_required(VERSION 3.25)
list(REMOVE_ITEM INCLUDES "")
list(TRANSFORM INCLUDES PREPEND -I)
execute_process(
  COMMAND ${COMPILER} -std=c++20 -fsyntax-only ${INCLUDES} -x c++ ${CMAKE_CURRENT_LIST_DIR}/mistakes.in
  ERROR_FILE ${WORK}/mistakes.log TIMEOUT 60)
file(SIZE ${WORK}/mistakes.log bytes)
if(bytes GREATER 45000)
  message(FATAL_ERROR "eleven mistakes gave ${bytes} bytes of errors: see ${WORK}/mistakes.log")
endif()

file(READ ${WORK}/mistakes.log log)
string(REGEX REPLACE "[][;]" "" log "${log}")  # They have a meaning in lists.
function(expect_errors count error)
  string(REGEX MATCHALL "error:[^\n]*${error}" lines "${log}")
  list(LENGTH lines found)
  if(NOT found EQUAL count)
    message(SEND_ERROR "'${error}' is reported ${found} times, not ${count}: see ${WORK}/mistakes.log")
  endif()
endfunction()

# Clang adds the hint to an error in an assignment, and GCC does not.
if(log MATCHES "assigning to")
  set(assignment_hints 1)
else()
  set(assignment_hints 0)
endif()
math(EXPR predicate_hints "4 + ${assignment_hints}")
math(EXPR proposal_hints "2 + ${assignment_hints}")

expect_errors(2 "(assigning to .int.|in assignment)")
expect_errors(${predicate_hints} "not a valid predicate")
expect_errors(1 "grwo")
expect_errors(1 "an int cannot hold this number")
expect_errors(1 "these numbers are integers")
expect_errors(1 "inputs are passed by name")
expect_errors(${proposal_hints} "not a valid proposal[^\n]*without `std::`")
