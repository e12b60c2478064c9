include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(commands paths_align_command paths_migrate_command)

if(SKBUILD)
  install(TARGETS paths_align_python LIBRARY DESTINATION paths_align)
  install(TARGETS ${commands} RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
  if(PATHS_ALIGN_THIRD_PARTY_LICENSES)
    install(DIRECTORY ${PATHS_ALIGN_THIRD_PARTY_LICENSES} DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
  endif()
  return()
endif()

install(TARGETS ${commands})
install(FILES LICENSE TYPE DOC)

set(completions packaging/completions)
set(data ${CMAKE_INSTALL_DATADIR})
foreach(name paths_align paths_migrate)
  install(FILES packaging/man/${name}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  # Bash and fish load a file by the command's name; one script serves both commands.
  install(FILES ${completions}/paths_align.bash DESTINATION ${data}/bash-completion/completions
          RENAME ${name})
  install(FILES ${completions}/paths_align.fish DESTINATION ${data}/fish/vendor_completions.d
          RENAME ${name}.fish)
endforeach()
install(FILES ${completions}/paths_align.zsh DESTINATION ${data}/zsh/site-functions
        RENAME _paths_align)
install(FILES ${completions}/paths_align.ps1 DESTINATION ${data}/paths_align)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/paths_align)
install(TARGETS paths_align EXPORT paths_align INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY paths_align/include/ TYPE INCLUDE)
install(EXPORT paths_align NAMESPACE paths_align:: FILE paths_align-targets.cmake
        DESTINATION ${package})
write_basic_package_version_file(paths_align-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/paths_align-config.cmake cmake/Findutf8proc.cmake cmake/PlainLibraries.cmake
              ${PROJECT_BINARY_DIR}/paths_align-config-version.cmake
        DESTINATION ${package})
