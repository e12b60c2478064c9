target_sources(paths_align PRIVATE
  aliases.cpp align.cpp doubts.cpp init.cpp mentions.cpp migrate.cpp outside_workspace.cpp
  quiet_boot.cpp recovery.cpp retries.cpp session.cpp survey.cpp uncovered.cpp unhealed.cpp work.cpp
  work_source.cpp workspace_ledger.cpp)
