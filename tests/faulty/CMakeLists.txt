# It serves 100,000 requests in each test, so unlike the tests it is optimised.
add_executable(faulty_adapter main.cpp ../support/mutant.cpp ../support/mutants.cpp)
target_include_directories(faulty_adapter PRIVATE .. ${PROJECT_SOURCE_DIR})
target_link_libraries(faulty_adapter PRIVATE growcheck::props)
target_compile_options(faulty_adapter PRIVATE -O1)
growcheck_enable_warnings(faulty_adapter)
add_dependencies(growcheck_tests faulty_adapter)
