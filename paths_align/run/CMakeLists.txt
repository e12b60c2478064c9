target_sources(paths_align PRIVATE
  align.cpp aliases.cpp api.cpp doubts.cpp ledger.cpp matchers.cpp mentions.cpp migrate.cpp
  quiet_boot.cpp recovery.cpp report_json.cpp retries.cpp rewrite.cpp session.cpp survey.cpp
  unhealed.cpp work.cpp workspace_ledger.cpp)
