# The `project` profile.
target_sources(paths_align PRIVATE
  git_files.cpp git_ties.cpp project.cpp project_files.cpp project_leftovers.cpp project_python.cpp
  project_record.cpp project_settings.cpp project_tracked.cpp project_witnesses.cpp relocation.cpp)

target_sources(paths_align PRIVATE identity.cpp manifests.cpp neighbours.cpp relative_paths.cpp project_conda.cpp project_programs.cpp)

# The profiles of applications.
target_sources(paths_align PRIVATE application.cpp)
add_subdirectory(builtin)
add_subdirectory(codex)
add_subdirectory(engine)

# The `home` profile.
add_subdirectory(home)
