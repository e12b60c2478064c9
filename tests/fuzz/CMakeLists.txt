option(PATHS_ALIGN_FUZZ "Build the libFuzzer targets" OFF)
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

# An instrumented copy of the stores for text. The library supplies the files and the rest.
get_target_property(kinds_sources paths_align SOURCES)
list(FILTER kinds_sources INCLUDE REGEX "/(match|store)/")
list(FILTER kinds_sources EXCLUDE REGEX "/store/sqlite/")
add_executable(kinds_fuzzer kinds_fuzzer.cpp ${kinds_sources})
target_include_directories(kinds_fuzzer PRIVATE
  ${PROJECT_SOURCE_DIR}/tests $<TARGET_PROPERTY:paths_align,INCLUDE_DIRECTORIES>)
target_link_libraries(kinds_fuzzer PRIVATE paths_align $<TARGET_PROPERTY:paths_align,LINK_LIBRARIES>)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
foreach(fuzzer rewrite_fuzzer kinds_fuzzer)
  target_compile_definitions(${fuzzer} PRIVATE _GLIBCXX_ASSERTIONS)
  target_compile_options(${fuzzer} PRIVATE ${sanitizers})
  target_link_options(${fuzzer} PRIVATE ${sanitizers})
endforeach()
