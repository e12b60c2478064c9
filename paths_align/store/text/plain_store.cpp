#include "store/text/plain_store.h"

#include "store/names.h"
#include "store/text/text_store.h"

namespace paths_align::store::text {

bool claims_plain(Input& input) {
  return is_named(input, {"*.md", "*.markdown", "*.mdc", "*.mdx", "*.rst", "*.ini", "pyvenv.cfg"});
}

std::unique_ptr<Store> make_plain_store(const Policy& policy) {
  const auto edit = [](Editor& editor, const Input& /*input*/) {
    editor.edit_plain(0, editor.text().size());
  };
  return make_store(policy, edit, {.streams = true, .may_be_binary = true});
}

}  // namespace paths_align::store::text
