paths_align_add_tests(commit_tests appender_test.cpp places_test.cpp plan_test.cpp crash_test.cpp faulty_file_system.cpp rival_test.cpp sandbox.cpp)
target_link_libraries(commit_tests PRIVATE SQLite::SQLite3)
