# Embeds the reader's Go files in the binary, as the rows of a table that reader.cpp includes.
file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/reader/*.go)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
set(rows "")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} content)
  string(APPEND rows "{\"${name}\", R\"go(${content})go\"},\n")
endforeach()
file(CONFIGURE OUTPUT reader_files.inc CONTENT "@rows@" @ONLY)
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/reader.cpp APPEND PROPERTY
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
