target_sources(paths_align PRIVATE
  api.cpp commands.cpp guard.cpp init.cpp ledger.cpp report_json.cpp run.cpp typed_move.cpp)
# Workspaces.
target_sources(paths_align PRIVATE
  align.cpp aliases.cpp doubts.cpp matchers.cpp mentions.cpp migrate.cpp outside_workspace.cpp
  quiet_boot.cpp recovery.cpp retries.cpp rewrite.cpp session.cpp survey.cpp uncovered.cpp
  unhealed.cpp work.cpp workspace_ledger.cpp)
# Runs with profiles.
target_sources(paths_align PRIVATE
  align_profiles.cpp application_source.cpp folder_rename.cpp inner_workspaces.cpp
  migrate_profiles.cpp move_intent.cpp move_recovery.cpp move_run.cpp move_undo.cpp
  project_origin.cpp project_records.cpp project_source.cpp slips.cpp user_runs.cpp)
