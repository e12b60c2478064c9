add_library(paths_align_cli STATIC
  arguments.cpp command.cpp console.cpp listing.cpp problems.cpp profile_summary.cpp remedy.cpp
  summary.cpp)
target_include_directories(paths_align_cli PUBLIC ${PROJECT_SOURCE_DIR}/paths_align)
target_link_libraries(paths_align_cli PUBLIC paths_align PRIVATE CLI11::CLI11)

add_executable(paths_align_command main.cpp)
set_target_properties(paths_align_command PROPERTIES OUTPUT_NAME paths_align)
target_link_libraries(paths_align_command PRIVATE paths_align_cli)
