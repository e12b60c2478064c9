#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/lists.h"

namespace paths_align::selection {

// Patterns as in .gitignore, but ignoring ASCII case. Paths are relative and separated by `/`.
class GlobSet {
 public:
  GlobSet() = default;
  // Throws Failure for a pattern that can match nothing.
  explicit GlobSet(const std::vector<std::string>& patterns);

  // Its patterns then come last.
  void add(const GlobSet& other) { add_all(globs_, other.globs_); }

  bool empty() const { return globs_.empty(); }
  // What the last pattern that matches this very path says: true, or false after `!`.
  std::optional<bool> verdict(std::string_view path, bool is_folder) const;
  // The same for a path and the folders above it, the nearest having the last word.
  bool covers(std::string_view path, bool is_folder) const;
  bool may_match_below(std::string_view folder) const;

 private:
  struct Glob {
    std::vector<std::string> names;
    // The first and the last letter of the last name rule out nearly all files. 0 if it is no
    // letter.
    char first = 0;
    char last = 0;
    bool anchored = false;
    bool negated = false;
    bool folders_only = false;
  };

  std::vector<Glob> globs_;
};

// The pattern for just this one path.
std::string glob_for(std::string_view path);

}  // namespace paths_align::selection
