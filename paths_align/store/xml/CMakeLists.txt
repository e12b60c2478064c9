target_sources(paths_align PRIVATE xml_store.cpp pieces.cpp)
