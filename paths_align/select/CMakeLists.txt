target_sources(paths_align PRIVATE
  config.cpp find_files.cpp glob.cpp location.cpp selection.cpp typed_path.cpp user_state.cpp walk.cpp)
add_subdirectory(toolchain)
