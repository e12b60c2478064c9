target_sources(paths_align PRIVATE
  definition.cpp entries.cpp file_merge.cpp json_merge.cpp json_tree.cpp locations.cpp
  lock_folder.cpp name_hashes.cpp names.cpp owned_folders.cpp planning.cpp project_folder.cpp
  reading.cpp remembered.cpp running.cpp session_folders.cpp sessions.cpp shared_files.cpp
  tables.cpp)
