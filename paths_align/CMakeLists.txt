add_library(paths_align STATIC)
add_library(paths_align::paths_align ALIAS paths_align)
target_compile_features(paths_align PUBLIC cxx_std_20)
target_include_directories(paths_align
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(paths_align SYSTEM PRIVATE
  ${HIGHWAY_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${TOMLPLUSPLUS_INCLUDE_DIR})
target_compile_definitions(paths_align PRIVATE PATHS_ALIGN_VERSION="${PROJECT_VERSION}")
target_link_libraries(paths_align PRIVATE
  Threads::Threads Boost::filesystem simdjson::simdjson nlohmann_json::nlohmann_json
  utf8proc::utf8proc SQLite::SQLite3
  paths_align::expat paths_align::md paths_align::yaml paths_align::zstd)

add_subdirectory(match)
add_subdirectory(store)
add_subdirectory(os)
add_subdirectory(plan)
add_subdirectory(commit)
add_subdirectory(select)
add_subdirectory(drift)
add_subdirectory(support)
add_subdirectory(profile)
add_subdirectory(run)
add_subdirectory(doctor)
add_subdirectory(cli)
