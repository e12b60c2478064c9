target_sources(paths_align PRIVATE
  code_page.cpp document.cpp editor.cpp plain_store.cpp text_reader.cpp text_store.cpp value.cpp)
