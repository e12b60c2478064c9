target_sources(paths_align PRIVATE
  content.cpp file_sink.cpp folder_model.cpp kept.cpp leftover.cpp moves.cpp planner.cpp
  replaceable.cpp reverse_edits.cpp undo.cpp)
