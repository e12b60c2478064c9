# The library is static, so whoever links it links these too.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Boost 1.74 COMPONENTS filesystem)
find_dependency(simdjson)
find_dependency(nlohmann_json)
find_dependency(SQLite3)
list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_dependency(utf8proc MODULE)
list(POP_FRONT CMAKE_MODULE_PATH)
include(${CMAKE_CURRENT_LIST_DIR}/PlainLibraries.cmake)

include(${CMAKE_CURRENT_LIST_DIR}/paths_align-targets.cmake)
