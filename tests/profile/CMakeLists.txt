paths_align_add_tests(profile_tests
  json_merge_test.cpp line_table_test.cpp lock_folder_test.cpp names_test.cpp)
target_link_libraries(profile_tests PRIVATE nlohmann_json::nlohmann_json)
if(NOT WIN32)
  target_sources(profile_tests PRIVATE home_files_test.cpp)
endif()
