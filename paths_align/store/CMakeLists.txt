target_sources(paths_align PRIVATE
  describe.cpp encoding.cpp faults.cpp input.cpp json_string.cpp names.cpp policy.cpp reader.cpp
  stores.cpp
  binary/binary_store.cpp binary/media.cpp binary/search.cpp
  csv/csv_store.cpp
  detect/json_or_text.cpp detect/wide_text.cpp
  dialect/code.cpp dialect/dialects.cpp dialect/settings.cpp
  git/git_store.cpp
  launcher/launcher_store.cpp
  link/link_store.cpp
  recipe/recipe_store.cpp
  toml/tokens.cpp toml/toml_store.cpp toml/verdict.cpp
  xml/xml_store.cpp
  yaml/yaml_store.cpp
  zstd/stream.cpp zstd/zstd_store.cpp)
add_subdirectory(json)
add_subdirectory(script)
add_subdirectory(sqlite)
add_subdirectory(text)
