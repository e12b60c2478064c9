target_sources(paths_align PRIVATE
  applications.cpp folder_rename.cpp inner_workspaces.cpp neighbours.cpp services.cpp slips.cpp
  sources.cpp)
