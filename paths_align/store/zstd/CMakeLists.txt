target_sources(paths_align PRIVATE stream.cpp zstd_store.cpp)
