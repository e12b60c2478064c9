target_sources(paths_align PRIVATE
  code_page.cpp document.cpp editor.cpp escapes.cpp like_for_like.cpp plain_store.cpp
  running_text.cpp text_store.cpp value.cpp variables.cpp)
