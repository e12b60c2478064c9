#pragma once

#include <memory>

#include "store/store.h"

// Files that are not text. They count their own bytes, so a path of another length would break
// them: they are never changed, and one that holds an old path is a leftover.
namespace paths_align::store::binary {

// Goes by the first bytes alone. A text store that meets a NUL later on calls plan().
bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

Outcome plan(Input& input, const match::Matcher& rules);
// The same for its head alone, where a disk image names the image that it builds on.
Outcome plan_media(Input& input, const match::Matcher& rules);

}  // namespace paths_align::store::binary
