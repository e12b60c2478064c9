target_sources(paths_align PRIVATE
  edit_sink.cpp editor.cpp encoding.cpp faults.cpp field_cursor.cpp json_store.cpp json_string.cpp
  level.cpp line_reader.cpp object_keys.cpp parser.cpp records.cpp rewriter.cpp syntax.cpp
  visitors.cpp)
