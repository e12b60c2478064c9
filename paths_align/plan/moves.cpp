#include "plan/moves.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>

#include "match/ascii.h"
#include "plan/fault.h"
#include "plan/replaceable.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::plan {
namespace {

using os::FileType;

FileRef child_of(const FileRef& folder, std::string_view name) {
  return {folder.place, join(folder.relative, name)};
}

FileRef folder_of(const FileRef& file) {
  return {file.place, std::string(parent_of(file.relative))};
}

// Plays requests on the model, and writes down each thing that it does.
class MovePlayer {
 public:
  MovePlayer(os::FileSystem& fs, const Places& places, const std::vector<Operation>& earlier)
      : fs_(fs), places_(places), model_(fs) {
    for (const Operation& operation : earlier) replay(operation);
  }

  // Throws os::Error or store::Error.
  void play(const Moves::Request& request) {
    group_ = request.group;
    switch (request.wish) {
      case Moves::Wish::make_folder:
        return make_folder(request.from);
      case Moves::Wish::remove_if_empty:
        return remove_if_empty(request.from);
      default:
        return move(request.from, request.to, request.wish == Moves::Wish::merge);
    }
  }

  std::vector<Operation> operations;
  std::vector<Moves::Renamed> renamed;

 private:
  std::string path(const FileRef& file) const { return with_slashes(places_.absolute(file)); }
  FileType type(const FileRef& file) const { return model_.type(path(file)); }

  void replay(const Operation& operation) {
    const Action action = operation.action;
    if (action == Action::replace || action == Action::edit_in_place) return;
    const std::string file = path(operation.file);
    if (action == Action::create) model_.add(file, FileType::file);
    if (action == Action::make_folder) model_.add(file, FileType::directory);
    if (action == Action::rename) model_.rename(file, path(operation.to));
    if (action == Action::remove || action == Action::remove_folder) model_.remove(file);
  }

  void perform(Action action, const FileRef& file, const FileRef& to = {}) {
    operations.push_back({.action = action, .group = group_, .file = file, .to = to});
    replay(operations.back());
  }

  // The folder on disk in which this name will be made or unmade, or the nearest one above it.
  std::string writable_folder(FileRef file) const {
    std::string folder;
    while (folder.empty() && !file.relative.empty()) {
      file = folder_of(file);
      if (type(file) != FileType::missing) folder = model_.present_path(path(file));
    }
    if (folder.empty()) folder = places_.at(file.place).folder;
    fs_.check_writable(folder);
    return folder;
  }

  void make_folder(const FileRef& folder) {
    if (folder.relative.empty()) return;
    const FileType found = type(folder);
    if (found == FileType::directory || found == FileType::link) return;
    if (found != FileType::missing) throw taken(folder);
    make_folder(folder_of(folder));
    writable_folder(folder);
    perform(Action::make_folder, folder);
  }

  void remove_if_empty(const FileRef& folder) {
    if (type(folder) != FileType::directory || !model_.list(path(folder)).empty()) return;
    writable_folder(folder);
    perform(Action::remove_folder, folder);
  }

  void move(const FileRef& from, const FileRef& to, bool merges) {
    if (path(from) == path(to)) return;
    const FileType source = type(from);
    const FileType target = type(to);
    if (source == FileType::missing) {
      throw store::Error(ProblemKind::changed,
                         "it is no longer there, so it was not moved to " + path(to));
    }
    if (path(to).starts_with(path(from) + '/')) {
      throw store::Error(ProblemKind::usage, "a folder cannot move into itself, to " + path(to));
    }
    if (target == FileType::missing) return rename(from, to);
    if (is_same_thing(from, to)) {
      if (target != FileType::link) change_spelling(from, to);
    } else if (!merges || (source == FileType::directory) != (target == FileType::directory)) {
      throw taken(to);
    } else if (source == FileType::directory) {
      for (const std::string& name : model_.list(path(from))) {
        move(child_of(from, name), child_of(to, name), true);
      }
      remove_if_empty(from);
    } else {
      renamed.push_back({group_, to, free_name(to)});
      rename(from, renamed.back().given);
    }
  }

  void rename(const FileRef& from, const FileRef& to) {
    const os::Status here = fs_.target_status(writable_folder(from));
    const std::string present = model_.present_path(path(from));
    const bool is_folder = type(from) == FileType::directory && !present.empty();
    const os::Status folder = is_folder ? fs_.status(present) : os::Status();
    const bool is_mount_point = is_folder && folder.mount != here.mount;
    if (is_mount_point || !is_same_mount(here, fs_.target_status(writable_folder(to)))) {
      throw store::Error(ProblemKind::io,
                         "it cannot be renamed to " + path(to) +
                             ", which is on another disk. Move it by hand and run again");
    }
    make_folder(folder_of(to));
    perform(Action::rename, from, to);
    operations.back().before.hash = folder.id;
  }

  // Whether `to` is only another name for `from`: in other letter case, or through a link.
  bool is_same_thing(const FileRef& from, const FileRef& to) const {
    const std::string a = model_.present_path(path(from));
    const std::string b = model_.present_path(path(to));
    if (a.empty() || b.empty()) return false;
    const os::Status first = fs_.status(a);
    const os::Status second = fs_.target_status(b);
    if (first.id == 0) return fs_.real_path(a) == fs_.real_path(b);  // as on some shares
    return first.device == second.device && first.id == second.id &&
           (first.type == FileType::directory || first.links <= 1);
  }

  // By way of a third name, so that recovery can tell how far it has come.
  void change_spelling(const FileRef& from, const FileRef& to) {
    if (name_of(from.relative) == name_of(to.relative)) return;
    const FileRef between = free_name(from);
    rename(from, between);
    perform(Action::rename, between, to);
  }

  FileRef free_name(const FileRef& file) const {
    const std::string_view name = name_of(file.relative);
    const std::size_t dot = std::min(name.find('.', 1), name.size());
    for (unsigned number = 2;; ++number) {
      FileRef other =
          child_of(folder_of(file), std::string(name).insert(dot, "-" + std::to_string(number)));
      if (type(other) == FileType::missing) return other;
    }
  }

  store::Error taken(const FileRef& file) const {
    return {ProblemKind::io, path(file) + " is in the way. Move it elsewhere and run again"};
  }

  os::FileSystem& fs_;
  const Places& places_;
  FolderModel model_;
  Group group_ = 0;
};

}  // namespace

void Moves::drop_group(Group group) {
  std::erase_if(requests_, [&](const Request& request) { return request.group == group; });
}

// A merge follows those that move something out of its destination, or out of its source.
std::vector<Moves::Request> Moves::in_working_order() const {
  std::multimap<std::string, const Request*> waiting;
  const auto path = [&](const FileRef& file) { return with_slashes(places_.absolute(file)); };
  for (const Request& request : requests_) {
    if (request.wish == Wish::merge) waiting.emplace(path(request.from), &request);
  }
  std::vector<Request> ordered;
  const std::function<void(decltype(waiting)::iterator)> take = [&](auto entry) {
    const Request& request = *entry->second;
    waiting.erase(entry);
    const std::string to = path(request.to);
    for (const std::string& prefix : {to + '/', path(request.from) + '/'}) {
      for (auto next = waiting.lower_bound(prefix);
           next != waiting.end() && next->first.starts_with(prefix);
           next = waiting.lower_bound(prefix)) {
        take(next);
      }
    }
    if (const auto next = waiting.find(to); next != waiting.end()) take(next);
    ordered.push_back(request);
  };
  for (const Request& request : requests_) {
    if (request.wish != Wish::merge) {
      ordered.push_back(request);
    } else if (const auto entry = waiting.find(path(request.from)); entry != waiting.end()) {
      take(entry);
    }
  }
  return ordered;
}

Moves::Result Moves::plan(std::vector<Operation>& operations) {
  std::vector<Request> requests = in_working_order();
  requests_.clear();
  Result result;
  // After an obstacle, the rest is played again without the moves that it stops.
  while (!requests.empty()) {
    MovePlayer player(fs_, places_, operations);
    std::optional<store::Fault> fault;
    const auto stopped = std::ranges::find_if(requests, [&](const Request& request) {
      return (fault = fault_of([&] { player.play(request); })).has_value();
    });
    if (!fault) {
      add_all(operations, player.operations);
      result.renamed = std::move(player.renamed);
      break;
    }
    const Group group = stopped->group;
    result.obstacles.push_back({group, stopped->from, std::move(*fault)});
    requests.erase(stopped);
    std::erase_if(requests,
                  [&](const Request& other) { return group != 0 && other.group == group; });
  }
  return result;
}

void number_steps(const Places& places, std::vector<Operation>& operations) {
  std::map<std::string, std::uint32_t, std::less<>> last_at;
  std::map<std::string, std::uint32_t, std::less<>> last_below;
  const auto last = [](const auto& steps, std::string_view path) {
    const auto found = steps.find(path);
    return found == steps.end() ? 0 : found->second;
  };
  for (Operation& operation : operations) {
    if (!operation.changes_name()) continue;
    std::vector<std::string> paths{with_slashes(places.absolute(operation.file))};
    if (operation.action == Action::rename) {
      paths.push_back(with_slashes(places.absolute(operation.to)));
    }
    std::uint32_t step = 0;
    for (std::string& path : paths) {
      std::ranges::transform(path, path.begin(), match::to_lower);  // the disk may ignore case
      step = std::max(step, last(last_below, path));
      for (std::string_view above = path; !above.empty(); above = parent_of(above)) {
        step = std::max(step, last(last_at, above));
      }
    }
    operation.step = ++step;
    for (const std::string& path : paths) {
      last_at[path] = step;
      for (std::string_view above = parent_of(path); !above.empty(); above = parent_of(above)) {
        std::uint32_t& below = last_below[std::string(above)];
        below = std::max(below, step);
      }
    }
  }
}

}  // namespace paths_align::plan
