target_sources(paths_align PRIVATE link_store.cpp)
