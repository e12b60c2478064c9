target_sources(paths_align PRIVATE
  appearance.cpp collect.cpp diagnosis.cpp doctor.cpp earlier_roots.cpp known_moves.cpp
  leftovers.cpp listings.cpp lost_projects.cpp path_tree.cpp project_search.cpp search.cpp
  unselected.cpp)
