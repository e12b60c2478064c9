target_sources(paths_align PRIVATE input.cpp stores.cpp)

add_subdirectory(json)
add_subdirectory(link)
add_subdirectory(sqlite)
