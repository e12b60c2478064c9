# How everything in this project is compiled and linked.
include(CheckCXXCompilerFlag)
include(CheckLinkerFlag)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The same objects go into the commands and into the Python package's shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, another checkout or an unpacked source archive reuses these objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE_PROGRAM})
endif()

if(MSVC)
  add_compile_options(/W4 /utf-8 /bigobj $<$<BOOL:${PATHS_ALIGN_WERROR}>:/WX>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                      $<$<BOOL:${PATHS_ALIGN_WERROR}>:-Werror>)
endif()

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()

# GCC for Windows does not align the stack for AVX's vectors (GCC bug 54412), and an aligned move to
# such a place crashes. From binutils 2.38 on, the assembler can turn those into unaligned moves.
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  check_cxx_compiler_flag(-Wa,-muse-unaligned-vector-move HAVE_UNALIGNED_VECTOR_MOVES)
  if(HAVE_UNALIGNED_VECTOR_MOVES)
    add_compile_options(-Wa,-muse-unaligned-vector-move)
    add_compile_definitions(PATHS_ALIGN_UNALIGNED_VECTOR_MOVES)
  endif()
endif()

if(PATHS_ALIGN_SANITIZE)
  add_compile_options(-fsanitize=${PATHS_ALIGN_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PATHS_ALIGN_SANITIZE})
endif()

# Loading shared libraries would take longer than a whole run that has nothing to heal.
set(link_statically OFF)
if(PATHS_ALIGN_STATIC AND NOT PATHS_ALIGN_SANITIZE)
  if(MINGW)
    set(link_statically ON)
    add_link_options(-static)
  elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    check_linker_flag(CXX "-static-libstdc++;-static-libgcc" HAVE_STATIC_RUNTIME)
    if(HAVE_STATIC_RUNTIME)
      set(link_statically ON)
      add_link_options(-static-libstdc++ -static-libgcc)
    endif()
    set(trimming LINKER:--gc-sections,--as-needed,--exclude-libs=ALL)
    check_linker_flag(CXX ${trimming} HAVE_TRIMMING)
    if(HAVE_TRIMMING)
      add_link_options(${trimming})
    endif()
  endif()
endif()
