#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "profile/engine/planning.h"

namespace paths_align::profile {

using Locks = std::vector<std::unique_ptr<os::Lock>>;

// The application that a profile describes, wherever this user has it. An os::Error or Failure
// that leaves one of these functions is a problem of that application only.
class Application {
 public:
  Application(os::FileSystem& fs, Definition definition, std::string source);
  Application(const Application&) = delete;

  const std::string& name() const { return definition_.name; }
  // The file that defines the profile. Empty if it is built in.
  const std::string& source() const { return source_; }
  // The absolute files and folders that hold the application's state and that exist. Empty if the
  // user does not have the application.
  const std::vector<std::string>& homes() const { return homes_; }
  // Whether a file at or below one of homes() belongs to this profile, so that no other may touch
  // it. It is called from several threads at once.
  bool covers(const std::string& path) const;
  // The files and folders that the profile itself sees to, or leaves on purpose. What else lies in
  // its homes is the `home` profile's.
  std::vector<std::string> named_paths() const;

  // The projects that it remembers, perhaps with repeats. Adds what it cannot read to `unread`.
  std::vector<match::Path> projects(std::vector<Report::Problem>& unread) const;

  // After any problem, the run drops the whole group.
  Repair plan(const ApplicationJob& job);

  // The application's own locks on its files, to be held while they are replaced. With
  // `only_check`, for a preview, it takes none. Throws Failure if the application holds one.
  Locks hold_locks(bool only_check);

  // Why a run that applied this move must not be undone now: the application is running.
  std::vector<Report::Problem> obstacles_to_undo(const Move& move);

 private:
  std::set<std::string> lock_folders() const;
  void note_homes(const Locations& locations);
  void plan_installation(Planning& planning, Repair& repair);

  os::FileSystem& fs_;
  const Definition definition_;
  const std::string source_;
  std::vector<Installation> installations_;
  std::vector<std::string> homes_;
  std::vector<std::string> not_covered_;
};

struct Applications {
  std::vector<std::unique_ptr<Application>> all;  // the built-in ones first
  std::vector<Report::Problem> problems;          // users' profiles that could not be read
};

// Every built-in profile and every profile of the user's, whether or not its application is here.
Applications load_applications(os::FileSystem& fs);

}  // namespace paths_align::profile
