#include <algorithm>
#include <map>

#include "profile/engine/project_folder.h"
#include "profile/engine/reading.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

// A session's other files and folders share the part of its name before the first dot.
std::string_view stem_of(std::string_view name) { return name.substr(0, name.find('.')); }

// One folder holds sessions, each with its owner, and things that name no owner, such as memory.
// Those belong to every project that has the folder's name.
class SessionFolderPlan {
 public:
  SessionFolderPlan(Planning& planning, const FolderRule& rule, const SessionFolder& folder)
      : planning_(planning), rule_(rule), folder_(folder), name_(name_of(folder.path)) {}

  void plan() {
    find_projects();
    if (!has_known_shape()) return;
    const bool is_shared = !neighbours_.empty();
    const std::string home = movers_.empty() ? folder_.path : destination_of(movers_.front());
    const bool is_arrived = std::ranges::any_of(
        neighbours_, [&](const match::Path& path) { return planning_.is_at_destination(path); });
    if (movers_.empty() ? is_arrived && neighbours_.size() == 1 : !is_shared) rest_ = home;
    for (const Session& session : folder_.sessions) route(session);

    std::set<std::string> destinations;
    for (const auto& [stem, destination] : routes_) destinations.insert(destination);
    destinations.insert(rest_);
    for (const std::string& destination : destinations) {
      if (destination.empty()) continue;
      Transfer transfer{folder_.path, destination, {}, destination != folder_.path};
      if (destinations.size() > 1)
        transfer.takes = [&](std::string_view path) { return route_of(path) == destination; };
      plan_transfer(planning_, rule_, transfer);
    }
    if (movers_.empty() || home == folder_.path) return;
    if (is_shared) copy_shared_files(home);
    if (destinations.size() > 1) planning_.remove_if_emptied(folder_.path);
  }

 private:
  void find_projects() {
    std::vector<match::Path> projects;
    for (const Session& session : folder_.sessions) {
      if (session.owner) projects.push_back(*session.owner);
    }
    for (const match::Path& project : planning_.known_projects()) {
      if (is_named_after(name_, rule_, project)) projects.push_back(project);
    }
    if (projects.empty()) projects = projects_on_disk(planning_, rule_, name_);

    for (const match::Path& project : projects) {
      const bool moves = planning_.moved(project) && planning_.takes_whole_projects();
      std::vector<match::Path>& side = moves ? movers_ : neighbours_;
      const auto is_same = [&](const match::Path& other) { return other.same_as(project); };
      if (std::ranges::none_of(side, is_same)) side.push_back(project);
    }
    // The old and the new path may have one name, and are then no neighbours.
    std::erase_if(neighbours_, [&](const match::Path& neighbour) {
      return std::ranges::any_of(movers_, [&](const match::Path& mover) {
        return planning_.moved(mover).value_or(mover).same_as(neighbour);
      });
    });
    const auto is_due = [&](const Session& session) { return planning_.is_due(session.path); };
    if (folder_.sessions.empty() ? !planning_.is_due(folder_.path)
                                 : std::ranges::none_of(folder_.sessions, is_due)) {
      movers_.clear();
    }
  }

  // After an undo, a session goes back only if the application has used it since.
  bool moves(const Session& session) const {
    return session.owner && planning_.moved(*session.owner) && planning_.takes_whole_projects() &&
           planning_.is_due(session.path);
  }

  bool has_known_shape() {
    for (const Session& session : folder_.sessions) {
      if (session.origin && planning_.moved(*session.origin) && !session.owner && movers_.empty() &&
          neighbours_.empty() && planning_.is_due(session.path)) {
        planning_.refuse_shape(folder_.path, "its sessions ran in " + session.origin->text() +
                                                 ", which does not explain the folder's name");
        return false;
      }
      if (!session.origin && folder_.may_be_moving && hides_its_folder(session)) {
        planning_.refuse_shape(session.path, "it does not name its folder in the expected field");
        return false;
      }
    }
    return true;
  }

  bool hides_its_folder(const Session& session) const {
    return std::ranges::any_of(paths_in(planning_.fs(), session.path, {}), [&](const auto& path) {
      return planning_.moved(path) && is_named_after(name_, rule_, path);
    });
  }

  std::string destination_of(const match::Path& project) const {
    return folder_beside(planning_.fs(), folder_.path,
                         rule_.name.value().name({planning_.moved(project).value_or(project)}));
  }

  void route(const Session& session) {
    const std::optional<match::Path>& owner = session.owner;
    const bool has_moved_origin = session.origin && planning_.moved(*session.origin);
    std::string destination;
    if (owner && planning_.moved(*owner)) {
      if (moves(session)) destination = destination_of(*owner);
    } else if (!owner && !rest_.empty()) {
      destination = rest_;
    } else if (has_moved_origin || (owner && planning_.is_at_destination(*owner))) {
      destination = folder_.path;
    }
    routes_.emplace(stem_of(name_of(session.path)), destination);
    if (!destination.empty() && (has_moved_origin || destination != folder_.path))
      planning_.summary().count("session", session.origin ? 1 : 0);
  }

  // The stem of the session to which a path in the folder may belong.
  std::string_view session_of(std::string_view path) const {
    const std::string_view subfolder = parent_of(rule_.sessions);
    if (!subfolder.empty()) {
      if (path == subfolder || !is_at_or_below(path, subfolder)) return "/";  // no stem is this
      path.remove_prefix(subfolder.size() + 1);
    }
    return stem_of(take_until(path, '/'));
  }

  const std::string& route_of(std::string_view path) const {
    const auto route = routes_.find(session_of(path));
    return route != routes_.end() ? route->second : rest_;
  }

  // Nothing tells which project wrote them, and the neighbour must lose nothing.
  void copy_shared_files(const std::string& destination) {
    const match::Path& project = movers_.front();
    const bool is_subfolder =
        !project.same_as(planning_.job().move.from) &&
        planning_.status_of(project.joined(".git")).type == os::FileType::missing;
    if (is_subfolder) return;  // it uses those of the project above it
    const auto is_rest = [&](std::string_view path) { return !routes_.contains(session_of(path)); };
    if (plan_copies(planning_, rule_, {folder_.path, destination, is_rest})) {
      planning_.note(project.text() + " shared the folder " + folder_.path + " with " +
                     neighbours_.front().text() + ". What belongs to both was copied, not moved");
    }
  }

  Planning& planning_;
  const FolderRule& rule_;
  const SessionFolder& folder_;
  const std::string name_;
  std::vector<match::Path> movers_;
  std::vector<match::Path> neighbours_;
  // Where each session goes, by its stem, and where all else goes. Empty for "not to be touched".
  std::map<std::string, std::string, std::less<>> routes_;
  std::string rest_;
};

}  // namespace

void plan_session_folders(Planning& planning, const FolderRule& rule) {
  std::vector<SessionFolder> folders = survey_sessions(planning, rule);
  // Merges come first, as they claim files of the folders that stay.
  std::stable_partition(folders.begin(), folders.end(), [&](const SessionFolder& folder) {
    const auto moves = [&](const Session& one) { return one.owner && planning.moved(*one.owner); };
    return folder.sessions.empty() ? folder.may_be_moving
                                   : std::ranges::any_of(folder.sessions, moves);
  });
  for (const SessionFolder& folder : folders) SessionFolderPlan(planning, rule, folder).plan();
}

}  // namespace paths_align::profile
