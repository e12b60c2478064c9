target_sources(paths_align PRIVATE
  json_store.cpp line_reader.cpp rewriter.cpp syntax.cpp
  edit/edit_list.cpp edit/edit_sink.cpp edit/editor.cpp edit/editor_dialects.cpp
  edit/level.cpp edit/object_keys.cpp
  edit/record_planner.cpp
  fields/field_cursor.cpp fields/records.cpp fields/signatures.cpp
  index/block_index.cpp index/hit_lines.cpp index/indexed_line.cpp index/kernel.cpp
  lines/lines_planner.cpp
  parse/parser.cpp
  uri/editor_uris.cpp uri/uri_object.cpp)

# Highway includes it several times, so it must be compiled by itself. GCC 12 warns of its own
# AVX-512 headers (GCC bug 105593).
set_source_files_properties(index/kernel.cpp TARGET_DIRECTORY paths_align PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
