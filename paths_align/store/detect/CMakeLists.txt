target_sources(paths_align PRIVATE json_or_text.cpp wide_text.cpp)
