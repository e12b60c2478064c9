cmake_minimum_required(VERSION 3.21)
project(paths_align VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "Path migration and workspace self-healing")

option(PATHS_ALIGN_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PATHS_ALIGN_STATIC "Prefer static libraries, for a quick start" ${PROJECT_IS_TOP_LEVEL})
option(PATHS_ALIGN_WERROR "Treat compiler warnings as errors" "$ENV{PATHS_ALIGN_WERROR}")
option(PATHS_ALIGN_UNITY "Compile each folder as one file, for a quicker first build" ON)
set(PATHS_ALIGN_SANITIZE "" CACHE STRING "The value for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(paths_align)
add_subdirectory(paths_migrate)

if(PATHS_ALIGN_UNITY)
  include(cmake/Unity.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT PATHS_ALIGN_SANITIZE)
  add_subdirectory(paths_align/python)
  include(cmake/Install.cmake)
endif()

if(PATHS_ALIGN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(WIN32)
    add_subdirectory(tests/windows)
  endif()
endif()
