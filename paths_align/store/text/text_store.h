#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "store/store.h"
#include "store/text/editor.h"

namespace paths_align::store::text {

// Whether the file may hold an old path at all. For most files this is the only work done, so it
// decodes nothing and keeps nothing.
bool may_mention(Input& input, const match::Matcher& rules);

struct Traits {
  // The syntax is given the text in blocks of lines, so that memory stays bounded.
  bool streams = false;
  // Nothing vouches that the file is text, so any odd control character makes it binary.
  bool may_be_binary = false;
  // The starts of escapes that can hide a path from the rules' filter.
  std::vector<std::string_view> escapes;
};

// Throws store::Error if the text is broken.
using EditFunction = std::function<void(Editor& editor, const Input& input)>;

// Does what all kinds of text share: passing over files that mention no old path, encodings, and
// turning edits into the Sink's calls. A kind adds its syntax.
std::unique_ptr<Store> make_store(const Policy& policy, EditFunction edit, Traits traits = {});

}  // namespace paths_align::store::text
