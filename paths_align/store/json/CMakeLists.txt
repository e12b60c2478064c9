target_sources(paths_align PRIVATE
  json_store.cpp line_reader.cpp rewriter.cpp syntax.cpp
  edit/edit_list.cpp edit/edit_sink.cpp edit/editor.cpp edit/editor_dialects.cpp
  edit/level.cpp edit/object_keys.cpp
  edit/record_planner.cpp
  fields/field_cursor.cpp fields/records.cpp fields/signatures.cpp
  index/block_index.cpp index/hit_lines.cpp index/indexed_line.cpp
  index/stretch_avx2.cpp index/stretch_avx512.cpp
  lines/lines_planner.cpp lines/pipeline.cpp
  parse/parser.cpp
  uri/editor_uris.cpp uri/uri_object.cpp)
