growcheck_add_library(reference)
target_link_libraries(growcheck_reference INTERFACE growcheck::model Boost::headers)
