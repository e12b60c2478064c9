# The `project` profile.
target_sources(paths_align PRIVATE project_files.cpp)

# The profiles of applications.
target_sources(paths_align PRIVATE application.cpp)
add_subdirectory(builtin)
add_subdirectory(codex)
add_subdirectory(engine)
