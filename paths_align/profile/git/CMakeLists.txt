target_sources(paths_align PRIVATE
  files.cpp ties.cpp tracked.cpp)
