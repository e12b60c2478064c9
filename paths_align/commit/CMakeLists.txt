target_sources(paths_align PRIVATE
  apply.cpp barrier.cpp copies.cpp journal.cpp kept_runs.cpp probe.cpp staging.cpp
  state_folder.cpp transaction.cpp undo.cpp)
