if(NOT WIN32)
  paths_align_add_tests(model_tests model_test.cpp projects.cpp projects_model_test.cpp script.cpp world.cpp)
  paths_align_add_tests(other_systems_tests other_systems_test.cpp)
endif()
