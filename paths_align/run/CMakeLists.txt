target_sources(paths_align PRIVATE
  align.cpp aliases.cpp api.cpp matchers.cpp migrate.cpp reader.cpp recovery.cpp report_json.cpp retries.cpp
  rewrite.cpp ledger.cpp session.cpp survey.cpp work.cpp workspace_ledger.cpp)
