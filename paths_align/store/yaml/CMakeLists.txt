target_sources(paths_align PRIVATE yaml_store.cpp scalars.cpp)
