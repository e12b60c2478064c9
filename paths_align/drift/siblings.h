#pragma once

#include <map>
#include <string>
#include <vector>

#include "match/matcher.h"
#include "os/file_system.h"

namespace paths_align::drift {

// Asks the disk what text cannot settle: whether `/media/TV Kids` is the folder `/media/TV` and a
// word, or another folder. Each parent is listed once, and never one on a network or of another OS.
class SiblingFinder {
 public:
  explicit SiblingFinder(os::FileSystem& fs) : fs_(fs) {}

  // Sets `siblings` in each rule. A parent that cannot be listed yields none.
  void fill(match::Stage& rules);

 private:
  // The names in one folder, by the form in which the matcher compares them.
  using Listing = std::multimap<std::u32string, std::string>;

  const Listing& listing_of(const match::Path& folder);

  os::FileSystem& fs_;
  std::map<std::string, Listing> listings_;
};

}  // namespace paths_align::drift
