set(profile_texts "")
foreach(name claude-code codex copilot-cli cursor-cli direnv gemini-cli goose jetbrains kilo kimi-code
    mise neovim opencode pi pipenv poetry qwen-code vscode zed)
  file(READ ${name}.json text)
  string(APPEND profile_texts "{\"${name}\", R\"json(${text})json\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.json)
endforeach()
configure_file(profiles.cpp.in profiles.cpp @ONLY)
target_sources(paths_align PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/profiles.cpp)
