option(PATHS_ALIGN_FUZZ "Build the libFuzzer targets" OFF)
if(NOT PATHS_ALIGN_FUZZ)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "PATHS_ALIGN_FUZZ needs clang")
endif()

# The library itself is instrumented, so there is no second list of its sources to keep up.
set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_compile_definitions(paths_align PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(paths_align PUBLIC ${sanitizers})
target_link_options(paths_align PUBLIC ${sanitizers})

# The fuzzers call nothing above the stores, and those folders take half the time to build.
foreach(folder commit doctor drift plan profile run select)
  set_property(SOURCE ${PROJECT_BINARY_DIR}/unity/${folder}.cpp TARGET_DIRECTORY paths_align
    PROPERTY HEADER_FILE_ONLY ON)
endforeach()

foreach(fuzzer rewrite_fuzzer kinds_fuzzer)
  add_executable(${fuzzer} ${fuzzer}.cpp)
  target_include_directories(${fuzzer} PRIVATE
    ${PROJECT_SOURCE_DIR}/tests $<TARGET_PROPERTY:paths_align,INCLUDE_DIRECTORIES>)
  target_link_libraries(${fuzzer} PRIVATE paths_align $<TARGET_PROPERTY:paths_align,LINK_LIBRARIES>)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
