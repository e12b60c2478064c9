target_sources(paths_align PRIVATE
  api.cpp call.cpp commands.cpp ledger.cpp report_json.cpp run.cpp typed_move.cpp)
add_subdirectory(project)
add_subdirectory(sources)
add_subdirectory(workspace)
