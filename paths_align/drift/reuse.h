#pragma once

#include <functional>

#include "drift/chain.h"

// A file that missed some moves may have been saved since, at any time. If the name that a move
// freed has been used again, the file may hold old and new paths that are spelled alike.
namespace paths_align::drift {

struct DiskQuestions {
  std::function<bool(const match::Path&)> exists;
  // Whether the application could be storing paths under this rule's OLD today.
  std::function<bool(const Step&, const match::Rule&)> is_old_in_use;
};

// Takes from `missed` each rule that could catch a path stored after it, and returns those, each
// with the NEW that its paths would have reached in the end. `later` is what follows `missed`.
match::Stage hold_back_reused(Chain& missed, const Chain& later, const DiskQuestions& disk);

}  // namespace paths_align::drift
