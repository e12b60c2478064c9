target_sources(paths_align PRIVATE
  alias_table.cpp chain.cpp config.cpp drift.cpp glob.cpp json_file.cpp known_dialogues.cpp
  location.cpp memory.cpp selection.cpp siblings.cpp walk.cpp)
