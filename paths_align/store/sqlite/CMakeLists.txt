target_sources(paths_align PRIVATE
  blobs.cpp bulk_update.cpp connection.cpp edits.cpp full_text.cpp locate.cpp open.cpp planner.cpp
  record.cpp record_writer.cpp rows.cpp schema.cpp sql_text.cpp sqlite_store.cpp table_writer.cpp
  taken_cells.cpp update.cpp)
