# Defines paths_align::expat, ::md, ::yaml and ::zstd. These C libraries come with no CMake package,
# or with one that differs between distributions or knows only the shared library.

# STATIC_DEFINITION is what the header wants to be told about a static library on Windows.
function(paths_align_find_library name header)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" STATIC_DEFINITION "")
  if(TARGET paths_align::${name})
    return()
  endif()
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${prefix}_LIBRARY NAMES ${name} lib${name} REQUIRED)
  add_library(paths_align::${name} UNKNOWN IMPORTED)
  set_target_properties(paths_align::${name} PROPERTIES
    IMPORTED_LOCATION ${${prefix}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${prefix}_INCLUDE_DIR})
  if(${prefix}_LIBRARY MATCHES "${name}\\.a$")
    set_property(TARGET paths_align::${name}
                 PROPERTY INTERFACE_COMPILE_DEFINITIONS ${arg_STATIC_DEFINITION})
  endif()
endfunction()

paths_align_find_library(expat expat.h STATIC_DEFINITION XML_STATIC)
paths_align_find_library(md md5.h)
paths_align_find_library(yaml yaml.h STATIC_DEFINITION YAML_DECLARE_STATIC)
paths_align_find_library(zstd zstd.h)
