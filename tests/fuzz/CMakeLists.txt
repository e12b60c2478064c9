option(PATHS_ALIGN_FUZZ "Build the libFuzzer target" OFF)
if(NOT PATHS_ALIGN_FUZZ)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "PATHS_ALIGN_FUZZ needs clang")
endif()

# An instrumented copy of the text engine alone, which needs nothing else of the library.
get_target_property(engine_sources paths_align SOURCES)
list(FILTER engine_sources INCLUDE REGEX "/(match|store/json)/[^/]*$")
list(FILTER engine_sources EXCLUDE REGEX "_store.cpp$")
add_executable(rewrite_fuzzer rewrite_fuzzer.cpp ${engine_sources})
target_include_directories(rewrite_fuzzer PRIVATE
  ${PROJECT_SOURCE_DIR}/paths_align ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(rewrite_fuzzer PRIVATE
  simdjson::simdjson utf8proc::utf8proc nlohmann_json::nlohmann_json)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_definitions(rewrite_fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(rewrite_fuzzer PRIVATE ${sanitizers})
target_link_options(rewrite_fuzzer PRIVATE ${sanitizers})
