target_sources(paths_align PRIVATE conventions.cpp home.cpp home_files.cpp)
