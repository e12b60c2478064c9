#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file_system.h"
#include "paths_align/report.h"
#include "support/parallel.h"

// Lists everything below one folder, on several threads. It follows no link, and leaves out only
// what the caller rules out and the files that SQLite keeps beside a database.
namespace paths_align::selection {

enum class Verdict {
  skipped,     // it is not listed, and a folder is not entered
  unselected,  // it is listed, and a folder is entered
  selected,    // likewise, and marked so
};

// Paths are relative to the walk's top, and separated by `/`.
struct Tree {
  struct Folder {
    std::string path;
    std::size_t parent = 0;  // an index into `folders`; the top is its own parent
    bool is_selected = true;
    std::optional<Report::Problem> error;  // why it could not be listed
  };

  // A file, a link or a special file.
  struct Entry {
    std::string path;
    os::FileType type = os::FileType::file;
    bool is_selected = true;
    bool is_placeholder = false;
    std::size_t folder = 0;
  };

  std::vector<Folder> folders;  // each after its parent; the top is first
  std::vector<Entry> entries;   // those of one folder stand together
};

// The functions are called from several threads at once.
struct WalkOptions {
  Workers workers;
  // Is asked about each entry of `folder`. Without it, everything is selected.
  std::function<Verdict(std::string_view path, os::FileType type, const Tree::Folder& folder)>
      judge;
  // Is asked once about each folder. True leaves that folder unread, as if it were empty.
  std::function<bool(const std::string& path)> is_unchanged;
};

// `top` is absolute. A folder that is deleted meanwhile counts as empty.
Tree walk(os::FileSystem& fs, const std::string& top, const WalkOptions& options);

}  // namespace paths_align::selection
