#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/policy.h"

// A profile as its JSON file states it. docs/writing-a-profile.md explains each key.
namespace paths_align::profile {

struct NameRule;

// Some files or folders.
struct Pattern {
  std::string place;  // empty if the pattern is relative to a project's folder
  std::string glob;   // empty for the place itself
};
using Patterns = std::vector<Pattern>;

// Pairs of text, in the order in which the profile gives them.
using Pairs = std::vector<std::pair<std::string, std::string>>;

// A JSON object whose keys are the paths of projects.
struct Entries {
  store::Field at;
  Pairs terms;  // a setting of an entry, and what the summary calls it
  std::vector<std::string> false_is_unset;
};

struct FileRule {
  Patterns paths;
  std::optional<std::vector<store::Scope>> take;  // absent for the whole file
  std::vector<std::string> skip_keys;
  store::Field skip_rows_by;  // a table and a column
  std::vector<std::string> skip_rows;
  std::vector<std::pair<store::Field, store::Field>> relative;
  std::vector<store::Field> expects;
  std::vector<store::Field> lists_projects;
  std::optional<Entries> entries;
  std::string lock_folder;
  bool commands = false;
  bool blobs = false;
  bool merge = false;
  std::vector<std::string> merge_rows;  // keys whose values are JSON, and are merged too
  bool lower_case_on_windows = false;

  std::string what;
  Pairs terms;  // a top-level key, and what the summary calls a change below it
  std::string counts;
  store::Field counted_by;

  bool changes_nothing() const { return take && take->empty(); }
};

// Folders that each hold the state of one project.
struct FolderRule {
  Pattern path;
  const NameRule* name = nullptr;  // null if the name says nothing of the path
  std::string owner_file;
  std::string sessions;  // a glob, if each session says for itself whose it is
  std::vector<store::Field> owner_fields;
  std::vector<FileRule> files;
  bool leaves_namesakes = false;  // in a merge, a file whose name is taken stays behind
};

// A sign that the application is running.
struct RunningRule {
  Pattern path;
  bool is_database = false;
  std::string id;  // these are keys of a file that a process leaves
  std::string start;
  std::string folder;
};

struct RolloutRule {
  Patterns paths;
  std::vector<store::Scope> take;
  Pattern threads;
  Pattern history;
  Pattern locks;
  std::string remedy;
};

// One way to find a place: a path with `~`, `$NAME` or `{place}`, or a setting in such a file.
struct Candidate {
  std::string path;
  store::Field setting;
};

struct Edition {
  std::string title;
  std::vector<std::pair<std::string, std::vector<Candidate>>> places;  // for this system
};

struct Definition {
  std::string name;
  std::vector<Edition> editions;
  Patterns not_covered;
  std::vector<RunningRule> running;
  std::vector<FolderRule> folders;
  std::vector<FileRule> files;
  std::optional<RolloutRule> rollouts;
};

// `system` is linux, macos or windows. Throws BadJson with the key at fault and the cause.
Definition parse_definition(std::string_view text, std::string_view system);

}  // namespace paths_align::profile
