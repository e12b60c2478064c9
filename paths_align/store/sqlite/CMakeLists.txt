target_sources(paths_align PRIVATE
  connection.cpp database.cpp edits.cpp full_text.cpp locate.cpp open.cpp schema.cpp sql_text.cpp
  sqlite_store.cpp update.cpp utf16.cpp)
