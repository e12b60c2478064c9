target_sources(paths_align PRIVATE
  batch.cpp dotenv.cpp nushell.cpp powershell.cpp script_store.cpp shebang.cpp
  shell.cpp shell_paths.cpp shell_quoting.cpp shell_roles.cpp shell_words.cpp)
