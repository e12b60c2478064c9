target_sources(paths_align PRIVATE
  alias.cpp alias_table.cpp chain.cpp drift.cpp known_files.cpp memory.cpp 
  nested_move.cpp path_set.cpp reuse.cpp
  siblings.cpp)
