#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "store/store.h"
#include "store/text/editor.h"

namespace paths_align::store::text {

// Whether the file may hold an old path at all. For most files this is the only work done, so it
// decodes nothing and keeps nothing.
bool may_mention(Input& input, const match::Matcher& rules);

// What all kinds of text share: passing over files that mention no old path, encodings, and turning
// edits into the Sink's calls. A kind adds its syntax.
class TextStore : public Store {
 public:
  struct Traits {
    // edit() is given the text in blocks of lines, so that memory stays bounded.
    bool streams = false;
    // Nothing vouches that the file is text, so any odd control character makes it binary.
    bool may_be_binary = false;
    // The starts of escapes that can hide a path from the rules' filter.
    std::vector<std::string_view> escapes;
  };

  TextStore(Policy policy, Traits traits)
      : policy_(std::move(policy)), traits_(std::move(traits)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override;
  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override;

 protected:
  // Throws store::Error if the text is broken. Setting the outcome's leftover drops all edits.
  virtual void edit(Editor& editor, const Input& input) = 0;

 private:
  bool has_escapes(Input& input) const;
  bool is_binary(std::string_view text) const;
  Outcome plan_edits(Input& input, const match::Matcher& rules, Sink& sink);

  Policy policy_;
  Traits traits_;
};

// A store for a kind whose syntax is one function.
using EditFunction = void (*)(Editor& editor, const Input& input);
std::unique_ptr<Store> make_store(const Policy& policy, EditFunction edit,
                                  TextStore::Traits traits = {});

}  // namespace paths_align::store::text
