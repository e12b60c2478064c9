set(toolchain_texts "")
foreach(name stores python builds manifests)
  file(READ ${name}.json text)
  string(APPEND toolchain_texts "R\"json(${text})json\",\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.json)
endforeach()
configure_file(builtin.cpp.in builtin.cpp @ONLY)
target_sources(paths_align PRIVATE
  checksums.cpp survey.cpp toolchain.cpp ${CMAKE_CURRENT_BINARY_DIR}/builtin.cpp)
