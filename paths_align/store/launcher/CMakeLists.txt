target_sources(paths_align PRIVATE launcher_store.cpp)
