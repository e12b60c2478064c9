target_sources(paths_align PRIVATE history.cpp line_table.cpp rollout.cpp survey.cpp threads.cpp)
