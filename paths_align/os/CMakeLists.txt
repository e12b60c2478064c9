if(WIN32)
  target_sources(paths_align PRIVATE
    windows_api.cpp windows_command.cpp windows_file.cpp windows_file_system.cpp windows_link.cpp
    windows_process.cpp windows_processes.cpp windows_replace.cpp windows_security.cpp)
  target_link_libraries(paths_align PRIVATE ntdll)
else()
  target_sources(paths_align PRIVATE
    posix_file.cpp posix_file_system.cpp posix_process.cpp posix_program.cpp)
  if(APPLE)
    target_sources(paths_align PRIVATE macos_processes.cpp)
  else()
    target_sources(paths_align PRIVATE linux_processes.cpp)
  endif()
endif()
