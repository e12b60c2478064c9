#pragma once

#include <map>
#include <string>
#include <vector>

#include "os/file_system.h"

namespace paths_align::plan {

// The disk as it will be once some names have changed. It only reads the real one. Paths are
// absolute, with `/` as their only separator.
class FolderModel {
 public:
  explicit FolderModel(os::FileSystem& fs) : fs_(fs) {}

  // Where the thing that will be at this path is now. Empty if it is gone or yet to be made.
  std::string present_path(const std::string& path) const;
  os::FileType type(const std::string& path) const;
  std::vector<std::string> list(const std::string& folder) const;

  void add(const std::string& path, os::FileType type);
  void remove(const std::string& path) { add(path, os::FileType::missing); }
  void rename(const std::string& from, const std::string& to);

 private:
  struct Entry {
    os::FileType type;
    std::string present_path;
  };

  os::FileSystem& fs_;
  std::map<std::string, Entry, std::less<>> changed_;  // the nearest one above a path decides
};

}  // namespace paths_align::plan
