#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "match/matcher.h"
#include "os/file_system.h"
#include "paths_align/report.h"
#include "store/outcome.h"
#include "store/policy.h"

namespace paths_align::plan {
class Planner;
class Places;
}  // namespace paths_align::plan

// A profile says where one kind of state lives, and how to repair it after a folder has moved.
// This is what a run asks of the profile of an application, such as a coding agent or an editor.
namespace paths_align::profile {

// A folder that has moved, with every project at or below it.
struct Move {
  match::Path from;
  match::Path to;
  // The folder is still at `from`, and this run renames it last of all. It keeps its identity.
  bool is_pending = false;
  // The user says that it is a move, whatever is at `from` now.
  bool is_forced = false;
};

// What a profile plans with.
struct Job {
  plan::Planner& planner;
  plan::Places& places;  // the profile adds its folders, under its own name
  std::uint32_t group;   // the plan::Group of all its operations
  Move move;
  const match::Matcher& matcher;  // the move as a rule
  store::Policy policy;  // what the user asked for, which the profile's policies start from
  std::vector<match::Stage> stages;  // the rules that `matcher` was made from
  // Set only after an undo, when `move` is the way back. Whether a file has been written since the
  // run, so that the undo had to keep it.
  std::function<bool(const os::Status&)> is_newer_work;
};

// What a profile has planned. Paths are absolute, and name files as they are before the run.
struct Repair {
  struct File {
    std::string path;
    store::Outcome outcome;
  };

  // What moves, in the application's own terms: "12 sessions, memory, trust". Empty if nothing.
  std::string summary;
  std::vector<File> files;  // each one that was read
  // After any problem, here or in a file's outcome, the run drops the whole group.
  std::vector<Report::Problem> problems;
  std::vector<Report::Problem> warnings;
  std::vector<std::string> notes;
};

using Locks = std::vector<std::unique_ptr<os::Lock>>;

// An os::Error or Failure that leaves one of these functions is a problem of that application only.
class Application {
 public:
  virtual ~Application() = default;

  virtual const std::string& name() const = 0;
  // The file that defines the profile. Empty if it is built in.
  virtual const std::string& source() const = 0;
  // The absolute files and folders that hold the application's state and that exist. Empty if the
  // user does not have the application.
  virtual std::vector<std::string> homes() const = 0;
  // Whether a file at or below one of homes() belongs to this profile, so that no other may touch
  // it. It is called from several threads at once.
  virtual bool covers(const std::string& path) const = 0;
  // The files and folders that the profile itself sees to, or leaves on purpose. What else lies in
  // its homes is the `home` profile's.
  virtual std::vector<std::string> named_paths() const = 0;

  // The projects that it remembers, perhaps with repeats. Adds what it cannot read to `unread`.
  virtual std::vector<match::Path> projects(std::vector<Report::Problem>& unread) const = 0;

  // The run calls Planner::plan_moves() afterwards, and reports what that returns.
  virtual Repair plan(const Job& job) = 0;

  // The application's own locks on its files, to be held while they are replaced. With
  // `only_check`, for a preview, it takes none. Throws Failure if the application holds one.
  virtual Locks hold_locks(bool only_check) = 0;

  // Why a run that applied this move must not be undone now: the application is running.
  virtual std::vector<Report::Problem> obstacles_to_undo(const Move& move) = 0;
};

struct Applications {
  std::vector<std::unique_ptr<Application>> all;  // the built-in ones first
  std::vector<Report::Problem> problems;          // users' profiles that could not be read
};

// Every built-in profile and every profile of the user's, whether or not its application is here.
Applications load_applications(os::FileSystem& fs);

}  // namespace paths_align::profile
