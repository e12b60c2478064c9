target_sources(paths_align PRIVATE failure.cpp files.cpp hash.cpp json_file.cpp parallel.cpp shell.cpp text.cpp)
