#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace paths_align {

// What a run did, or would do. Text is UTF-8; file paths are relative to the workspace, with `/`.
// A run with profiles has the project's folder as its workspace, and gives other files in full.
// Later releases may add fields at the end of each struct.
struct Report {
  struct Rule {
    std::string old_path;
    std::string new_path;
    std::string source;  // drift, alias or argument
  };

  // One replacement or near miss, with some of the text around it.
  struct Change {
    std::string pointer;     // a JSON pointer; for a database, the table, column and row
    std::uint64_t line = 0;  // for JSON Lines, from 1
    std::string prefix;
    std::string before;
    std::string after;
    std::string suffix;
    std::string near_miss;  // why the text was left; empty for a replacement
    std::string path;
  };

  struct File {
    std::string path;
    std::uint64_t replacements = 0;
    bool tracked = false;  // by git; asked only in a run with profiles
  };

  struct Problem {
    std::string path;  // empty if it concerns the whole run
    std::string kind;
    std::string message;
  };

  struct Alias {
    std::string old_path;
    std::string new_path;
    std::string state;  // active, skipped or paused
  };

  // An application whose state follows the move.
  struct Application {
    std::string name;
    std::string summary;  // in its own terms, such as "12 sessions, memory, trust"
  };

  struct MissingFolder {
    std::string folder;
    std::uint64_t references = 0;
    std::optional<std::string> suggestion;  // where the folder is now
    std::string evidence;
    std::string command;                    // applies the suggestion
    std::vector<Application> applications;  // with profiles: what each still keeps for the folder
  };

  // A file, or a folder of them, that still names an old path and cannot be rewritten safely.
  struct Leftover {
    std::string path;
    std::string kind;
    std::string remedy;   // for people
    std::string command;  // a shell line that mends it, from any folder; empty if there is none
  };

  // A file, or a folder of them, that names an old path and is meant to stay so.
  struct Kept {
    std::string path;
    std::string kind;
  };

  // A run that can be undone.
  struct Run {
    std::string time;  // ISO 8601, in UTC
    std::vector<Rule> rules;
    std::uint64_t files = 0;
    std::uint64_t size = 0;  // the bytes that are kept for it
  };

  // How many files a run with profiles did not read.
  struct NotSearched {
    std::uint64_t media = 0;         // pictures, films, archives, models and disk images
    std::uint64_t placeholders = 0;  // their content is only in the cloud
  };

  struct Profile {
    std::string name;
    std::string source;              // the file that defines it; empty if it is built in
    std::vector<std::string> homes;  // where the application's state was found
  };

  bool dry_run = false;
  std::string root;
  std::string workspace;
  std::vector<Rule> rules;
  std::uint64_t files_scanned = 0;
  std::uint64_t replacements = 0;
  std::uint64_t near_misses = 0;
  std::vector<File> files;
  std::vector<Problem> problems;
  std::vector<Problem> warnings;
  std::vector<Change> changes;                        // with Options::diff
  std::optional<std::vector<Alias>> aliases;          // from list_aliases()
  std::optional<std::vector<MissingFolder>> missing;  // from doctor()
  std::vector<std::string> notes;                     // other things done or found, for people
  bool aliases_changed = false;
  std::vector<Leftover> leftovers;
  std::optional<std::vector<Run>> history;  // from history()
  std::vector<Application> applications;
  bool folder_moved = false;                     // renamed by Options::move, or back by its undo
  std::vector<std::string> undo_commands;        // after a run with profiles, in the order to run
  std::optional<std::vector<Profile>> profiles;  // from list_profiles()
  std::vector<Kept> kept;
  std::vector<std::string> searched;  // where a run with profiles looked, for people
  NotSearched not_searched;

  bool ok() const { return problems.empty(); }
};

// The report as `--json` prints it.
std::string to_json(const Report& report);

}  // namespace paths_align
