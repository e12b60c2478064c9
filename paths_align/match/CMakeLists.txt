target_sources(paths_align PRIVATE
  answer.cpp boundary.cpp counted_text.cpp escapes.cpp filter.cpp finder.cpp finding.cpp
  frame.cpp home.cpp line_so_far.cpp matcher.cpp mounts.cpp name_end.cpp path.cpp path_scan.cpp
  path_trie.cpp path_view.cpp resolver.cpp sieve.cpp spelling.cpp tail.cpp unicode.cpp
  uri_scheme.cpp vectors.cpp whole_path.cpp)
