target_sources(paths_align PRIVATE
  edit_sink.cpp editor.cpp encoding.cpp faults.cpp json_store.cpp json_string.cpp level.cpp line_reader.cpp
  location.cpp object_keys.cpp records.cpp rewriter.cpp scanner.cpp syntax.cpp visitors.cpp)
