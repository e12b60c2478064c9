target_sources(paths_align PRIVATE recipe_store.cpp)
