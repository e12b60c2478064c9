#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/engine/planning.h"

// Works out whose sessions lie in folders that are named after projects. The name alone cannot say:
// `shop/api` and `shop-api` get the same one.
namespace paths_align::profile {

struct Session {
  std::string path;
  std::optional<match::Path> origin;  // the first path that it records
  std::optional<match::Path> owner;   // the path in it that explains its folder's name
};

struct SessionFolder {
  std::string path;
  std::vector<Session> sessions;
  bool may_be_moving = false;  // its name could be that of a project at or below the old path
};

// The folders that the move may concern. Of all others, only the first lines of sessions are read.
std::vector<SessionFolder> survey_sessions(Planning& planning, const FolderRule& rule);

// The folders on disk that the rule gives this name. One that moves is known by its old path.
std::vector<match::Path> projects_on_disk(Planning& planning, const FolderRule& rule,
                                          const std::string& name);

}  // namespace paths_align::profile
