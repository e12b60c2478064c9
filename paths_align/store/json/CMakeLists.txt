target_sources(paths_align PRIVATE
  edit_list.cpp edit_sink.cpp editor.cpp editor_uris.cpp encoding.cpp faults.cpp field_cursor.cpp
  json_store.cpp json_string.cpp level.cpp line_reader.cpp lines_planner.cpp object_keys.cpp
  parser.cpp path_lister.cpp pipeline.cpp record_planner.cpp records.cpp rewriter.cpp
  signatures.cpp syntax.cpp uri_move.cpp uri_object.cpp vector_search.cpp)
