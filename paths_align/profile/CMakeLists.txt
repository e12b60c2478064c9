target_sources(paths_align PRIVATE application.cpp)
