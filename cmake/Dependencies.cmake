list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})

find_package(Threads REQUIRED)

if(link_statically)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost 1.74 QUIET COMPONENTS filesystem)
  if(NOT Boost_FOUND)
    set(Boost_USE_STATIC_LIBS OFF)
  endif()
endif()

find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
find_package(simdjson REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(utf8proc MODULE REQUIRED)
include(PlainLibraries)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
# Only their headers are used. Debian's CMake packages would link shared libraries.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

if(link_statically)
  set_property(TARGET SQLite::SQLite3 APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${CMAKE_DL_LIBS})
endif()
