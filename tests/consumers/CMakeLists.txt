# Each test builds the project in project/ as a downstream consumer.
function(add_consumer_test name method library)
  add_test(NAME Consumer.${name} ${ARGN} COMMAND ${CMAKE_COMMAND}
    -DMETHOD=${method} -DLIBRARY=${library} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DFLAGS=${CMAKE_CXX_FLAGS} -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
endfunction()

add_consumer_test(InstalledModelAlone install model)
add_consumer_test(InstalledProps install props)
add_consumer_test(FetchedModelAlone fetch model)
add_consumer_test(FetchedReference fetch reference)
# It compiles the whole library again, so it runs only with `ctest -C Long`.
add_consumer_test(FetchedProps fetch props CONFIGURATIONS Long)

add_test(NAME Consumer.MistakesGiveShortErrors COMMAND ${CMAKE_COMMAND}
  -DCOMPILER=${CMAKE_CXX_COMPILER} -DWORK=${CMAKE_CURRENT_BINARY_DIR}
  "-DINCLUDES=$<FILTER:$<TARGET_PROPERTY:growcheck_props,INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include$>"
  -P ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cmake)

# These run a compiler, so they start first.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES COST 100)
