paths_align_add_tests(sqlite_tests
  access_test.cpp policy_test.cpp record_test.cpp rows_test.cpp triggers_test.cpp)
target_link_libraries(sqlite_tests PRIVATE SQLite::SQLite3)
