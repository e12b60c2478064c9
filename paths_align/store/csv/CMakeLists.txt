target_sources(paths_align PRIVATE csv_store.cpp)
