paths_align_add_tests(kinds_tests binary_test.cpp data_test.cpp names_test.cpp project_test.cpp
                      scripts_test.cpp shell_paths_test.cpp)
