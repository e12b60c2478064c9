#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "profile/engine/names.h"
#include "store/policy.h"

// A profile as its JSON file states it. docs/writing-a-profile.md explains each key.
namespace paths_align::profile {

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
  bool is_lower_case = false;  // on this system
  bool holds_names = false;    // of folders that the run renames
  std::string remedy;          // if set, what cannot be rewritten is a leftover and no problem

  std::string name_key;  // its value is the name of the project's folder, which holds the file
  std::string what;
  Pairs terms;  // a top-level key, and what the summary calls a change below it
  std::string counts;
  store::Field counted_by;

  bool changes_nothing() const { return take && take->empty(); }
};

// Folders that each hold the state of one project. Or single files that do: the paths of `files`
// and `owner_file` are then empty.
struct FolderRule {
  Patterns path;
  bool is_for_files = false;
  std::optional<NameRule> name;  // absent if the name says nothing of the path
  std::optional<std::string> owner_file;
  std::string found_by;  // a glob for a file that shows a folder on disk to be a project
  std::string sessions;  // a glob, if each session says for itself whose it is
  std::vector<store::Field> owner_fields;
  std::vector<FileRule> files;
  bool leaves_namesakes = false;  // in a merge, a file whose name is taken stays behind
  bool is_whole = false;          // it is never merged
  bool is_optional = false;       // some that the name does not explain are to be expected
  std::string remedy;             // for one that cannot follow
  std::vector<std::string> command;
};

// A sign that the application is running.
struct RunningRule {
  Pattern path;
  bool is_database = false;
  std::string id;  // these are keys of a file that a process leaves
  std::string start;
  std::string folder;
  std::vector<std::string> commands;  // the names of its program, in place of all the above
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
  std::size_t version = 1;
  bool is_composed = false;  // it stores paths in Unicode's form NFC, on this system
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
