#pragma once

#include <optional>
#include <string>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"
#include "support/json_file.h"

// Where a project was last seen. That is written down twice, under a random number that names the
// project: in <root>/.paths_align/project.json, which moves with it, and in the user's state folder
// as projects/NUMBER.json. Anyone can commit the first to a repository, so it only says which paths
// to rewrite inside the project. The second is the proof that lets a run reach outside it.
//
// The folder's inode would need no file in the project, but it changes in a move to another disk.
namespace paths_align::profile {

// Something that a run had to leave, and that the next one tries again.
struct Missed {
  std::string what;  // a profile's name, or `/` and a path in the project
  match::Path old_root;
};

struct ProjectRecord {
  std::string id;
  match::Path root;
  std::vector<Missed> missed;  // only in the user's record
};

// The readers throw BadJson or a Json::exception.
Json to_json(const ProjectRecord& record);
ProjectRecord record_from(const Json& json);

// A record that is missing, unreadable or damaged is no record. Throws Failure for a newer version.
std::optional<ProjectRecord> read_own_record(os::FileSystem& fs, const match::Path& root);
std::optional<ProjectRecord> read_users_record(os::FileSystem& fs, const std::string& id);

// Both are atomic, and make the folders that they need. They throw os::Error.
void write_own_record(os::FileSystem& fs, const match::Path& root, const ProjectRecord& record);
void write_users_record(os::FileSystem& fs, const ProjectRecord& record);

std::string new_project_id();

}  // namespace paths_align::profile
