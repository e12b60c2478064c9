paths_align_add_tests(json_tests
  cases_test.cpp commands_test.cpp default_policy_test.cpp fast_paths_test.cpp
  indexed_lines_test.cpp lines_test.cpp properties_test.cpp rewriter_test.cpp
  take_test.cpp uri_object_test.cpp)
target_link_libraries(json_tests PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson)
