target_sources(paths_align PRIVATE
  alias.cpp alias_table.cpp chain.cpp drift.cpp known_dialogues.cpp memory.cpp path_set.cpp
  siblings.cpp)
