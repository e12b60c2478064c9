#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "profile/engine/definition.h"
#include "profile/engine/locations.h"
#include "profile/engine/summary.h"
#include "profile/job.h"

namespace paths_align::profile {

struct ApplicationJob : Job {
  Move move;
  match::Stage rules;  // the move, in each of its spellings
  // Set only after an undo, when `move` is the way back. Whether a file has been written since the
  // run, so that the undo had to keep it.
  std::function<bool(const os::Status&)> is_newer_work;
};

// One edition of an application, as it is installed for this user.
struct Installation {
  const Definition& definition;
  std::string title;
  Locations locations;
};

// How to rewrite some files.
struct Rewrite {
  store::Policy policy;
  const match::Matcher* matcher = nullptr;
  std::function<plan::Edit(std::size_t index)> edit;  // may stand in for the store
  bool even_if_not_due = false;
  // Set if the policy is the same for all files of this rule. They then share their stores, whose
  // buffers would otherwise add up over thousands of folders.
  const FileRule* shared_by = nullptr;
  std::string remedy;  // as in a FileRule
};

// What the parts of the engine share while they plan the repair of one installation.
class Planning {
 public:
  Planning(const Installation& installation, const ApplicationJob& job, Repair& repair);

  os::FileSystem& fs() const { return job_.planner.fs(); }
  const ApplicationJob& job() const { return job_; }
  // The job's rules, in the application's form, and sparing its other projects.
  const match::Stage& rules() const { return rules_; }
  const match::Matcher& matcher() const { return matcher_; }
  const Installation& installation() const { return installation_; }
  const Locations& locations() const { return installation_.locations; }
  Summary& summary() { return summary_; }
  bool has_changes() const { return has_changes_; }

  // Nothing if the path stays.
  std::optional<match::Path> moved(const match::Path& path) const;
  bool is_at_destination(const match::Path& path) const { return job_.move.to.contains(path); }
  // What is on disk now for a project that is known by this path, on either side of the move.
  os::Status status_of(const match::Path& project) const;
  // Where a project is while the run is planned, whichever side of the move its path is from.
  std::optional<std::string> place_of(const match::Path& project) const;
  // What the run makes of a small file, of which `before` is the content. Nothing if that is
  // unsure.
  std::optional<std::string> content_after(const std::string& file,
                                           const std::string& before) const;
  // The paths in the application's lists of projects.
  const std::vector<match::Path>& known_projects() const { return known_projects_; }

  // After an undo, whether the application has written the file since the run. Otherwise true.
  bool is_due(const std::string& file) const;
  // False after an undo that has left the project where it was: state that belongs to that place
  // alone is the user's newer work, and stays.
  bool takes_whole_projects() const { return takes_whole_projects_; }

  store::Policy policy_for(const FileRule& rule, const std::string& file) const;
  // Plans the files that are due and not planned yet. Returns an outcome for each file given.
  std::vector<store::Outcome> rewrite(const std::vector<Found>& files, const Rewrite& how);
  bool is_planned(const std::string& file) const { return planned_.contains(file); }
  // Plans it whether or not it is due.
  void edit(const std::string& file, const plan::Edit& edit);
  void copy(const std::string& original, const std::string& destination, std::string_view content);
  // Only the first move of a file counts.
  void move(const std::string& from, const std::string& to);
  void remove_if_emptied(const std::string& folder);
  // The file stays as it is, for the reason that the outcome gives.
  void pass_over(const std::string& file, store::Outcome outcome);

  // The parts of names that the run changes, as they were and will be.
  std::map<std::string, std::string> renamed;

  void note(const std::string& sentence);
  void refuse(const std::string& path, ProblemKind kind, const std::string& message);
  void refuse_shape(const std::string& path, const std::string& cause);

 private:
  plan::FileRef reference(const std::string& path);
  plan::PolicyId policy_id(const Rewrite& how);
  plan::Task task_for(const std::string& path);
  void record(const std::string& path, store::Outcome outcome);

  const Installation& installation_;
  const std::vector<match::Path> known_projects_;
  const match::Stage rules_;
  const match::Matcher matcher_;
  const ApplicationJob& job_;
  Repair& repair_;
  Summary summary_;
  bool takes_whole_projects_;
  bool has_changes_ = false;
  std::set<std::string> planned_;
  std::set<std::string> moved_;
  std::map<const FileRule*, plan::PolicyId> shared_policies_;
};

// Plans files that serve all of an application's projects, such as its settings.
void plan_shared_files(Planning& planning, const FileRule& rule);

// The signs that the application is running at or below the move's old path. With `has_changes`,
// also those for the new path, and those that do not say on which project it runs.
std::vector<Report::Problem> signs_of_running(os::FileSystem& fs, const Installation& installation,
                                              const Move& move, bool has_changes);

// Some projects come twice. A file that cannot be read is added to `unread`.

// Those in the application's lists.
std::vector<match::Path> listed_projects(os::FileSystem& fs, const Installation& installation,
                                         std::vector<Report::Problem>& unread);
// Those, and the owners of its folders.
std::vector<match::Path> remembered_projects(os::FileSystem& fs, const Installation& installation,
                                             std::vector<Report::Problem>& unread);

}  // namespace paths_align::profile
