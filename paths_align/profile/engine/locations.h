#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "os/file_system.h"
#include "profile/engine/definition.h"

// Finds an application's files. Paths are absolute, and separated by `/` on every system.
namespace paths_align::profile {

struct Found {
  std::string path;
  os::FileType type = os::FileType::file;
};

// What becomes of a link where a pattern expects a folder: it is listed in place of whatever might
// lie behind it, or the rest of the pattern is looked for there.
enum class OnTheWay { list, follow };

// What `glob` matches below `folder`, sorted. `**` enters no link and no `.git` folder.
std::vector<Found> find_below(os::FileSystem& fs, const std::string& folder, std::string_view glob,
                              OnTheWay links = OnTheWay::list);
// Whether one name fits a pattern that has no `/`.
bool fits_glob(std::string_view name, const std::string& glob);
// With every link followed. Empty if there is nothing at the path.
std::string real_place(os::FileSystem& fs, const std::string& path);

// Where the places of one edition are for this user.
class Locations {
 public:
  Locations(os::FileSystem& fs, const Edition& edition);

  // Only those that exist.
  const std::map<std::string, std::string>& places() const { return places_; }
  // Unlike find_below(), it follows a link to a folder that the pattern names in full.
  std::vector<Found> find(const Pattern& pattern, OnTheWay links = OnTheWay::list) const;
  std::vector<Found> find(const Patterns& patterns, OnTheWay links = OnTheWay::list) const;
  // The same, but only regular files, and a link stands for its target.
  std::vector<std::string> files(const Patterns& patterns) const;

 private:
  std::string expand(const Candidate& candidate) const;

  os::FileSystem& fs_;
  std::map<std::string, std::string> chosen_;  // whether or not they exist
  std::map<std::string, std::string> places_;
};

}  // namespace paths_align::profile
