target_sources(paths_align PRIVATE
  block_index.cpp edit_list.cpp edit_sink.cpp editor.cpp editor_dialects.cpp
  editor_uris.cpp encoding.cpp faults.cpp
  field_cursor.cpp hit_level.cpp hit_lines.cpp hit_walk.cpp indexed_line.cpp json_store.cpp
  json_string.cpp level.cpp line_reader.cpp lines_planner.cpp object_keys.cpp parser.cpp
  path_lister.cpp pipeline.cpp record_planner.cpp records.cpp rewriter.cpp signatures.cpp
  stretch_avx2.cpp stretch_avx512.cpp syntax.cpp uri_move.cpp uri_object.cpp valid_escapes.cpp)
