paths_align_add_tests(match_tests filter_test.cpp matcher_test.cpp path_test.cpp)
