#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/policy.h"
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

// A file in Latin-1 or GBK agrees with UTF-8 on ASCII, and does not say which code page it is in.
// So it can be edited as long as both the old and the new path are ASCII.
class CodePageCheck {
 public:
  explicit CodePageCheck(const match::Matcher& rules) : rules_(rules) {}

  // Call it for each block, once that is edited.
  void add(Editor& editor);
  std::optional<Fault> fault() const;

 private:
  bool hides_old_path(std::string_view text) const;

  const match::Matcher& rules_;
  std::string position_;
  bool needs_unicode_ = false;
};

}  // namespace paths_align::store::text
