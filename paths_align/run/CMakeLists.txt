target_sources(paths_align PRIVATE
  align.cpp aliases.cpp api.cpp doubts.cpp ledger.cpp matchers.cpp mentions.cpp migrate.cpp
  quiet_boot.cpp recovery.cpp report_json.cpp retries.cpp rewrite.cpp session.cpp survey.cpp
  unhealed.cpp work.cpp workspace_ledger.cpp)

# Runs with profiles.
target_sources(paths_align PRIVATE
  align_profiles.cpp application_plans.cpp folder_rename.cpp guard.cpp init.cpp migrate_profiles.cpp
  move_intent.cpp profile_run.cpp project_memory.cpp project_origin.cpp uncovered.cpp user_runs.cpp)
