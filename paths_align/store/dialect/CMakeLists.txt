target_sources(paths_align PRIVATE code.cpp dialect_store.cpp dialects.cpp settings.cpp)
