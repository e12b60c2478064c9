target_sources(paths_align PRIVATE
  align_profiles.cpp migrate_profiles.cpp move_intent.cpp move_recovery.cpp move_run.cpp
  move_undo.cpp project_origin.cpp project_records.cpp user_runs.cpp)
