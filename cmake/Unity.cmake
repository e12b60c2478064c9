# Compiles each top folder of the library as one file, which takes a third of the time. CMake's own
# unity files hold absolute paths, so ccache could not reuse their objects in another checkout.
set(library_folder ${PROJECT_SOURCE_DIR}/paths_align)
get_target_property(sources paths_align SOURCES)
set(units "")
foreach(source IN LISTS sources)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${library_folder} OUTPUT_VARIABLE relative)
  if(NOT relative MATCHES "^([a-z_]+)/.*\\.cpp$")
    continue()
  endif()
  set(unit ${CMAKE_MATCH_1})
  list(APPEND units ${unit})
  string(APPEND includes_of_${unit} "#include \"${relative}\"\n")
  set_property(SOURCE ${source} TARGET_DIRECTORY paths_align PROPERTY HEADER_FILE_ONLY ON)
endforeach()

list(REMOVE_DUPLICATES units)
foreach(unit IN LISTS units)
  set(file ${PROJECT_BINARY_DIR}/unity/${unit}.cpp)
  file(CONFIGURE OUTPUT ${file} CONTENT "${includes_of_${unit}}")
  target_sources(paths_align PRIVATE ${file})
endforeach()
# GCC takes a private type in an included file for one in a header.
target_compile_options(paths_align PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
