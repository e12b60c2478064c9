
#include <algorithm>
#include <deque>

#include "plan/fault.h"
#include "profile/engine/project_folder.h"
#include "profile/engine/reading.h"
#include "store/json/rewriter.h"
#include "support/files.h"
#include "support/parallel.h"

namespace paths_align::profile {
namespace {

// Whether the name may be that of `project` or of a folder below it.
bool may_lie_below(std::string_view name, const FolderRule& rule, const match::Path& project) {
  const std::string start = rule.name ? rule.name->shared_start(project) : "";
  return equal_ignoring_case(name.substr(0, start.size()), start);
}

class SessionReader {
 public:
  SessionReader(const Planning& planning, const FolderRule& rule)
      : planning_(planning), rule_(rule), rewriter_({.take = {{.fields = rule.owner_fields}}}) {}

  void read(Session& session, bool is_folder_concerned) {
    take(session, paths_at_start(session.path));
    if (session.owner) return;
    const bool is_concerned = !session.origin || planning_.moved(*session.origin);
    if (is_concerned || is_folder_concerned)
      take(session, paths_in(planning_.fs(), session.path, rule_.owner_fields));
  }

 private:
  std::vector<match::Path> paths_at_start(const std::string& path) {
    constexpr std::size_t kStart = 8192;
    const std::unique_ptr<os::File> file = planning_.fs().open(path);
    std::vector<match::Path> paths;
    std::size_t offset = 0;
    const auto read_start = [&](char* buffer, std::size_t size) {
      const std::size_t count = file->read(offset, buffer, std::min(size, kStart - offset));
      offset += count;
      return count;
    };
    rewriter_.visit_paths_in_lines(read_start, [&](std::string_view text) {
      if (auto found = match::whole_path(text)) paths.push_back(std::move(*found));
    });
    return paths;
  }

  void take(Session& session, const std::vector<match::Path>& paths) const {
    if (!paths.empty()) session.origin = paths.front();
    std::string_view folder = session.path;
    for (std::size_t up = split(rule_.sessions, '/').size(); up > 0; --up)
      folder = parent_of(folder);
    const std::string_view name = name_of(folder);
    const auto owner = std::ranges::find_if(
        paths, [&](const match::Path& path) { return is_named_after(name, rule_, path); });
    if (owner != paths.end()) session.owner = *owner;
    // Users who have lost their history often rename the folder by hand, and leave its content.
    for (auto path = paths.begin(); !session.owner && path != paths.end(); ++path) {
      const std::optional<match::Path> target = planning_.moved(*path);
      if (target && is_named_after(name, rule_, *target)) session.owner = target;
    }
  }

  const Planning& planning_;
  const FolderRule& rule_;
  store::json::Rewriter rewriter_;
};

void search_disk(Planning& planning, const FolderRule& rule, const std::string& name,
                 const match::Path& folder, std::vector<match::Path>& found) {
  if (!may_lie_below(name, rule, folder)) return;
  if (is_named_after(name, rule, folder)) found.push_back(folder);
  const Move& move = planning.job().move;
  const std::optional<match::Path> target = planning.moved(folder);
  std::set<std::string> names;
  if (folder.contains(move.from) && folder.names().size() < move.from.names().size())
    names.insert(move.from.names()[folder.names().size()]);
  // A folder that cannot be listed holds no project of this user's.
  plan::fault_of([&] {
    const match::Path& place = target && !move.is_pending ? *target : folder;
    for (os::DirectoryEntry& entry : planning.fs().list(place.text())) {
      if (entry.type == os::FileType::directory) names.insert(std::move(entry.name));
    }
  });
  for (const std::string& child : names) {
    const match::Path inner = folder.joined(child);
    if (inner.names().size() > folder.names().size())
      search_disk(planning, rule, name, inner, found);
  }
}

}  // namespace

std::vector<SessionFolder> survey_sessions(Planning& planning, const FolderRule& rule) {
  const auto may_be_moving = [&](std::string_view name) {
    return std::ranges::any_of(planning.rules(), [&](const match::Rule& move) {
      return may_lie_below(name, rule, move.from);
    });
  };
  std::vector<SessionFolder> folders;
  std::vector<std::pair<std::size_t, std::size_t>> sessions;
  for (const Found& found : planning.locations().find(rule.path)) {
    if (found.type != os::FileType::directory) continue;
    SessionFolder folder{found.path, {}, may_be_moving(name_of(found.path))};
    std::vector<Found> files;
    // A start with sudo leaves a folder that cannot be read. Only ours must stop the repair.
    const auto fault =
        plan::fault_of([&] { files = find_below(planning.fs(), found.path, rule.sessions); });
    if (fault && folder.may_be_moving) planning.refuse(found.path, fault->kind, fault->message);
    if (fault) continue;
    for (Found& file : files) {
      if (file.type != os::FileType::file) continue;
      sessions.emplace_back(folders.size(), folder.sessions.size());
      folder.sessions.push_back({std::move(file.path)});
    }
    folders.push_back(std::move(folder));
  }

  const Workers& workers = planning.job().planner.workers();
  std::deque<SessionReader> readers;
  while (readers.size() < workers.jobs) readers.emplace_back(planning, rule);
  std::vector<std::optional<store::Fault>> faults(sessions.size());
  workers.for_each(sessions.size(), 16, [&](std::size_t index, unsigned worker) {
    SessionFolder& folder = folders[sessions[index].first];
    Session& session = folder.sessions[sessions[index].second];
    faults[index] = plan::fault_of([&] { readers[worker].read(session, folder.may_be_moving); });
  });
  for (std::size_t index = 0; index < sessions.size(); ++index) {
    const SessionFolder& folder = folders[sessions[index].first];
    if (const std::optional<store::Fault>& fault = faults[index]; fault && folder.may_be_moving)
      planning.refuse(folder.sessions[sessions[index].second].path, fault->kind, fault->message);
  }

  const auto is_concerned = [&](const Session& session) {
    return (session.origin && planning.moved(*session.origin)) ||
           (session.owner &&
            (planning.moved(*session.owner) || planning.is_at_destination(*session.owner)));
  };
  std::erase_if(folders, [&](const SessionFolder& folder) {
    return !folder.may_be_moving && std::ranges::none_of(folder.sessions, is_concerned);
  });
  return folders;
}

std::vector<match::Path> projects_on_disk(Planning& planning, const FolderRule& rule,
                                          const std::string& name) {
  const match::Path& from = planning.job().move.from;
  std::vector<match::Path> found;
  if (rule.name && !rule.name->shared_start(from).empty()) {
    search_disk(planning, rule, name, from.without_last(from.names().size()), found);
  } else if (is_named_after(name, rule, from)) {
    found.push_back(from);
  }
  return found;
}

}  // namespace paths_align::profile
