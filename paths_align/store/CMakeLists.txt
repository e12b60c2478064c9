target_sources(paths_align PRIVATE describe.cpp input.cpp policy.cpp stores.cpp)

add_subdirectory(json)
add_subdirectory(link)
add_subdirectory(sqlite)
