find_package(Threads REQUIRED)
find_package(Z3 MODULE)

# A pattern, so that the sections of the catalogue need no second list.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "/solver_[a-z0-9]+\\.cpp$")
# These directories run processes, read files or write JSON. They are a second target, so that
# growcheck::props needs neither Boost.Process nor a JSON library.
set(driver_pattern "^(source|conformance/(runners|formats|checks)|util/system)/")
set(driver_sources ${sources})
list(FILTER driver_sources INCLUDE REGEX ${driver_pattern})
list(FILTER sources EXCLUDE REGEX ${driver_pattern})
growcheck_add_library(props ${sources})
target_link_libraries(growcheck_props PUBLIC growcheck::reference rapidcheck PRIVATE Threads::Threads)
growcheck_export_detail_headers(growcheck_props)
growcheck_compile_by_directory(growcheck_props)
# What `verify` needs is in object libraries, for growcheck_verify in cli/.
growcheck_split_objects(growcheck_props growcheck_verify_props
  "^(analysis|catalogue|conformance/capacity|engines|property|symbolic|util)/")
target_link_libraries(growcheck_verify_props INTERFACE rapidcheck Threads::Threads)

if(Z3_FOUND)
  target_sources(growcheck_verify_props PRIVATE symbolic/solver_z3.cpp)
  target_include_directories(growcheck_verify_props SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
  target_link_libraries(growcheck_props PRIVATE ${Z3_LIBRARY})
  target_link_libraries(growcheck_verify_props INTERFACE ${Z3_LIBRARY})
else()
  target_sources(growcheck_verify_props PRIVATE symbolic/solver_missing.cpp)
endif()
set(GROWCHECK_HAS_Z3 ${Z3_FOUND} PARENT_SCOPE)

if(GROWCHECK_BUILD_CLI OR GROWCHECK_BUILD_TESTS)
  find_package(nlohmann_json CONFIG REQUIRED GLOBAL)
  find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem)
  add_library(growcheck_driver STATIC ${driver_sources})
  target_include_directories(growcheck_driver PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(growcheck_driver PUBLIC growcheck::props nlohmann_json::nlohmann_json
    PRIVATE Boost::filesystem)
  growcheck_enable_warnings(growcheck_driver)
  growcheck_compile_by_directory(growcheck_driver)
  growcheck_split_objects(growcheck_driver growcheck_verify_driver "^(source|util)/|/json\\.cpp$")
  target_link_libraries(growcheck_verify_driver INTERFACE Boost::filesystem)
  include(source/embed.cmake)
endif()
