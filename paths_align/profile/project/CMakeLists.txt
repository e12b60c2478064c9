target_sources(paths_align PRIVATE
  conda.cpp files.cpp identity.cpp manifests.cpp neighbours.cpp programs.cpp project.cpp
  python_record.cpp record.cpp relative_paths.cpp settings.cpp sums.cpp witnesses.cpp)
