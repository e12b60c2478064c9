paths_align_add_tests(match_tests filter_test.cpp home_test.cpp matcher_test.cpp path_test.cpp)

# A CPU with AVX-512 would leave the filter's AVX2 code untested.
add_test(NAME match_tests_avx2 COMMAND match_tests --gtest_brief=1 --gtest_filter=Filter.*)
set_tests_properties(match_tests_avx2 PROPERTIES ENVIRONMENT SIMDJSON_FORCE_IMPLEMENTATION=haswell)
