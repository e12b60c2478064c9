target_sources(paths_align PRIVATE
  config.cpp find_files.cpp glob.cpp location.cpp selection.cpp user_state.cpp walk.cpp)
