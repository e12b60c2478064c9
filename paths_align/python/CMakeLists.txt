# The library that the Python package loads through ctypes. It does not link to Python.
if(APPLE)
  # Zig cannot link the bundle that a MODULE is there.
  add_library(paths_align_python SHARED c_interface.cpp)
  set_target_properties(paths_align_python PROPERTIES SUFFIX .so)
else()
  add_library(paths_align_python MODULE c_interface.cpp)
endif()
set_target_properties(paths_align_python PROPERTIES PREFIX lib OUTPUT_NAME paths_align)
target_include_directories(paths_align_python PRIVATE ${PROJECT_SOURCE_DIR}/paths_align)
target_link_libraries(paths_align_python PRIVATE paths_align nlohmann_json::nlohmann_json)

# Exporting nothing else keeps our SQLite and C++ runtime apart from the application's. It also
# lets the linker take Debian's archives, which were compiled for programs, not for libraries.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(paths_align_python PRIVATE
    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
