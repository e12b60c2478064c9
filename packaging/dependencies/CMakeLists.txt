# Every dependency as a static library for the packages. scripts/build-dependencies fetches SOURCES.
cmake_minimum_required(VERSION 3.21)
project(dependencies LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-Os -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-w -ffunction-sections)

# Header-only libraries are the host's. Links keep the rest of /usr/include out of the way.
file(MAKE_DIRECTORY ${CMAKE_INSTALL_PREFIX}/include)
foreach(name boost CLI hwy nlohmann toml++ xxhash.h)
  file(CREATE_LINK /usr/include/${name} ${CMAKE_INSTALL_PREFIX}/include/${name} SYMBOLIC)
endforeach()
install(DIRECTORY /usr/share/cmake/CLI11 /usr/share/cmake/nlohmann_json DESTINATION share/cmake)

add_library(sqlite3 STATIC ${SOURCES}/libsqlite3-dev/sqlite3.c)
target_compile_definitions(sqlite3 PRIVATE
  SQLITE_ENABLE_FTS4 SQLITE_ENABLE_FTS5 SQLITE_ENABLE_RTREE SQLITE_ENABLE_MATH_FUNCTIONS
  SQLITE_ENABLE_COLUMN_METADATA SQLITE_OMIT_LOAD_EXTENSION)

add_library(utf8proc STATIC ${SOURCES}/libutf8proc-dev/utf8proc.c)
target_compile_definitions(utf8proc PRIVATE UTF8PROC_STATIC)

file(GLOB boost_sources ${SOURCES}/${BOOST_PACKAGE}/libs/filesystem/src/*.cpp)
add_library(boost_filesystem STATIC ${boost_sources})
target_include_directories(boost_filesystem PRIVATE ${CMAKE_INSTALL_PREFIX}/include)
target_compile_definitions(boost_filesystem PRIVATE BOOST_FILESYSTEM_SOURCE)

set(md ${SOURCES}/libmd-dev)
add_library(md STATIC ${md}/src/md5.c ${md}/src/sha1.c ${md}/src/sha2.c)
file(WRITE ${PROJECT_BINARY_DIR}/md/config.h "")  # It would only say that the CPU is big-endian.
target_include_directories(md PRIVATE ${md}/include ${PROJECT_BINARY_DIR}/md)
# Skips the header that makes aliases of functions, which macOS lacks. It then uses wrappers.
target_compile_definitions(md PRIVATE LIBMD_LOCAL_LINK_H)

set(zstd ${SOURCES}/libzstd-dev/lib)
file(GLOB zstd_sources ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
add_library(zstd STATIC ${zstd_sources})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)

set(yaml ${SOURCES}/libyaml-dev)
file(GLOB yaml_sources ${yaml}/src/*.c)
add_library(yaml STATIC ${yaml_sources})
target_include_directories(yaml PRIVATE ${yaml}/include)
target_compile_definitions(yaml PRIVATE YAML_DECLARE_STATIC
  YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=0 YAML_VERSION_STRING="0.2")

foreach(part BUILD_DOCS BUILD_EXAMPLES BUILD_PKGCONFIG BUILD_TESTS BUILD_TOOLS DTD SHARED_LIBS)
  set(EXPAT_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${SOURCES}/libexpat1-dev/expat expat)
# Expat's CMake files would define this as nothing, but Debian's patches compare it with 1.
target_compile_definitions(expat PRIVATE XML_DTD=1)

install(TARGETS sqlite3 utf8proc boost_filesystem md zstd yaml)
install(FILES ${SOURCES}/libsqlite3-dev/sqlite3.h ${SOURCES}/libutf8proc-dev/utf8proc.h
              ${md}/include/md5.h ${md}/include/sha1.h ${md}/include/sha2.h
              ${yaml}/include/yaml.h
              ${zstd}/zstd.h ${zstd}/zstd_errors.h
        TYPE INCLUDE)

add_subdirectory(${SOURCES}/libsimdjson-dev simdjson)

add_compile_options(-O0)  # GoogleTest is in no package, and compiles faster so.
add_subdirectory(/usr/src/googletest googletest)
