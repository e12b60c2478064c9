#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "drift/chain.h"
#include "match/path.h"

namespace paths_align::drift {

struct Alias {
  match::Path from;
  match::Path to;

  bool same_as(const Alias& other) const {
    return from.same_as(other.from) && to.same_as(other.to);
  }
  std::string text() const { return from.text() + " -> " + to.text(); }
};

// The alias once the root has moved by `drift`, whose matcher is `rules`. One that records an
// earlier move of the root itself keeps its OLD.
Alias after_drift(const Alias& alias, const Chain& drift, const match::Matcher& rules);

// With P -> Q and then Q -> S, old paths under P rely on both aliases. Before the second one goes,
// the first must become P -> S. A shortcut is such a change to one earlier alias.
struct Shortcut {
  std::size_t index = 0;          // of that alias
  std::optional<match::Path> to;  // its new NEW, if all of it leads on
  std::vector<Alias> before;      // for parts of it that lead elsewhere; they go in front of it
};

// What lets the `earlier` aliases do without `leaving`, which follows them. The last comes first,
// so that making one change does not shift the index of the next.
std::vector<Shortcut> shortcuts_past(std::span<const Alias> earlier, const Alias& leaving);

// A file that missed some moves may have been saved since, at any time. If the name that a move
// freed has been used again, the file may hold old and new paths that are spelled alike.

struct DiskQuestions {
  std::function<bool(const match::Path&)> exists;
  // Whether the application could be storing paths under this rule's OLD today.
  std::function<bool(const Step&, const match::Rule&)> is_old_in_use;
};

// Takes from `missed` each rule that could catch a path stored after it, and returns those, each
// with the NEW that its paths would have reached in the end. `later` is what follows `missed`.
match::Stage hold_back_reused(Chain& missed, const Chain& later, const DiskQuestions& disk);

}  // namespace paths_align::drift
