#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "os/file_system.h"
#include "plan/operation.h"
#include "store/outcome.h"

namespace paths_align::plan {

// Expands moves and merges into renames that never overwrite, by playing them on a model of the
// folders concerned.
class Moves {
 public:
  struct Obstacle {
    Group group;  // none of its moves was planned
    FileRef file;
    store::Fault fault;
  };
  // A file that got another name than was asked for, since that one was taken.
  struct Renamed {
    Group group;
    FileRef asked;
    FileRef given;
  };
  struct Result {
    std::vector<Obstacle> obstacles;
    std::vector<Renamed> renamed;
  };

  Moves(os::FileSystem& fs, const Places& places) : fs_(fs), places_(places) {}

  enum class Wish {
    merge,   // as Planner::move() describes
    rename,  // an obstacle if the name is taken
    make_folder,
    remove_if_empty,
  };
  struct Request {
    Wish wish;
    Group group;
    FileRef from;
    FileRef to;  // for the first two
  };

  void ask(Request request) { requests_.push_back(std::move(request)); }
  void drop_group(Group group);
  // Answers what was asked since the last call, adding to the operations planned so far.
  Result plan(std::vector<Operation>& operations);

 private:
  std::vector<Request> in_working_order() const;

  os::FileSystem& fs_;
  const Places& places_;
  std::vector<Request> requests_;
};

// Gives each change of a name the first step that follows all earlier ones on related paths.
void number_steps(const Places& places, std::vector<Operation>& operations);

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
