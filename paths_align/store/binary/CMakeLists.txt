target_sources(paths_align PRIVATE binary_store.cpp search.cpp)
