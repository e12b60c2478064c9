paths_align_add_tests(workspace_tests siblings_test.cpp workspace_test.cpp)
if(NOT WIN32)
  paths_align_add_tests(model_tests model_test.cpp world.cpp)
endif()
