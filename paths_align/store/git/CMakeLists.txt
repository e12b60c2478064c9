target_sources(paths_align PRIVATE git_store.cpp)
