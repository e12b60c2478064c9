find_package(GTest REQUIRED)

# One program per folder, run as one CTest test: a process per case is slow under wine.
function(paths_align_add_tests name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${PATHS_ALIGN_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  # Optimising GoogleTest's macros would take longer than the tests run.
  target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/paths_align ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE TESTDATA_DIR="${PROJECT_SOURCE_DIR}/testdata")
  target_link_libraries(${name} PRIVATE paths_align GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

add_subdirectory(os)
add_subdirectory(store/sqlite)
add_subdirectory(match)
add_subdirectory(store/json)
add_subdirectory(store/kinds)
add_subdirectory(drift)
add_subdirectory(run)
add_subdirectory(commit)
add_subdirectory(profile)
add_subdirectory(fuzz)
