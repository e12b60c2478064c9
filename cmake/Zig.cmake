# Toolchain file: programs for other Linux systems and for macOS. Zig bundles clang, a static C++
# library and each system's headers. ZIG_TARGET is such as aarch64-linux-gnu.2.28.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ZIG_TARGET}")
if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL true)  # Nothing that is built here links a library of ours by name.
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

# scripts/build-dependencies writes a wrapper for each of Zig's tools there.
get_filename_component(zig_prefix ${CMAKE_CURRENT_LIST_DIR}/../build/deps/${ZIG_TARGET} ABSOLUTE)
set(CMAKE_C_COMPILER ${zig_prefix}/bin/cc)
set(CMAKE_CXX_COMPILER ${zig_prefix}/bin/c++)
set(CMAKE_AR ${zig_prefix}/bin/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${zig_prefix}/bin/ranlib CACHE FILEPATH "")
set(CMAKE_STRIP "" CACHE FILEPATH "")

# Boost 1.74 would use a class that this C++ library has dropped.
set(CMAKE_CXX_FLAGS_INIT -DBOOST_NO_CXX98_FUNCTION_BASE)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # This only lets simdjson compile its AVX-512 kernel, which it chooses at run time.
  string(APPEND CMAKE_CXX_FLAGS_INIT " -mevex512")
endif()
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -s)
endforeach()

if(ZIG_TARGET MATCHES "^aarch64-linux")
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
endif()

set(CMAKE_FIND_ROOT_PATH ${zig_prefix})
set(CMAKE_SYSTEM_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
