target_sources(paths_align PRIVATE
  digest.cpp failure.cpp files.cpp hash.cpp json_file.cpp parallel.cpp pipeline.cpp
  problem_kind.cpp shell.cpp text.cpp)

if((CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
   OR HAVE_UNALIGNED_VECTOR_MOVES)
  target_sources(paths_align PRIVATE hash_avx2.cpp)
  set_source_files_properties(hash_avx2.cpp TARGET_DIRECTORY paths_align
                              PROPERTIES COMPILE_OPTIONS -mavx2)
  target_compile_definitions(paths_align PRIVATE PATHS_ALIGN_AVX2_HASH)
endif()
