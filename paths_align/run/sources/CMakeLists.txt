target_sources(paths_align PRIVATE
  application_source.cpp folder_rename.cpp home_source.cpp inner_workspaces.cpp
  neighbour_source.cpp project_source.cpp services.cpp)
