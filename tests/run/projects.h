#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "throwaway_user.h"

namespace paths_align::test {

// A user's projects and Claude Code's state for them, on the real disk. Each file says whose it is,
// so it can be judged wherever it has got to. A place is the full path of a project's folder.
class Projects {
 public:
  explicit Projects(std::string top);
  ~Projects();

  std::vector<std::string> places() const;
  std::optional<std::string> place_of(std::size_t project) const;

  // The first ones, each with an entry in the settings of Claude Code.
  void create(std::size_t count);
  void copy(const std::string& from, const std::string& to, std::size_t as_project) const;
  void remove(const std::string& place) const;
  void move(const std::string& from, const std::string& to) const;

  // A note names the place where it is written, and so does a session.
  void add_note(const std::string& place, const std::string& name) const;
  void add_session(const std::string& place, const std::string& name) const;
  // Returns how many there were.
  std::size_t remove_session(const std::string& name) const;

  // These return what is wrong, or nothing.
  std::string check_notes(const std::string& folder, const std::vector<std::string>& names,
                          const std::string& named_place) const;
  std::string check_session(const std::string& place, const std::string& name) const;
  std::string check_settings(const std::string& place, std::size_t project) const;

 private:
  std::vector<std::string> copies_of_session(const std::string& name) const;
  std::string session_file(const std::string& place, const std::string& name) const;

  std::string top_;
  ThrowawayUser user_{top_ + "/home", top_ + "/state"};
};

}  // namespace paths_align::test
