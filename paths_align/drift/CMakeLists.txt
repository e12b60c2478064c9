target_sources(paths_align PRIVATE
  alias_table.cpp chain.cpp drift.cpp known_dialogues.cpp memory.cpp siblings.cpp)
