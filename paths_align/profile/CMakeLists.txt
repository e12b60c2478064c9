target_sources(paths_align PRIVATE
  application.cpp loading.cpp relocation.cpp splices.cpp)
foreach(room builtin codex engine git home project)
  add_subdirectory(${room})
endforeach()
