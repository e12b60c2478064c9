target_sources(paths_align PRIVATE
  boundary.cpp filter.cpp finder.cpp finding.cpp matcher.cpp path.cpp path_scan.cpp path_trie.cpp
  path_view.cpp quoting.cpp resolver.cpp shell.cpp sieve.cpp spelling.cpp tail.cpp unicode.cpp
  whole_path.cpp)
target_sources(paths_align PRIVATE avx2.cpp)
