target_sources(paths_align PRIVATE toml_store.cpp tokens.cpp verdict.cpp)
