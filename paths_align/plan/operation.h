#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "os/file_system.h"
#include "plan/place.h"
#include "support/hash.h"

namespace paths_align::plan {

enum class Action : std::uint8_t {
  // These change content.
  edit_in_place,  // a database, through its own library
  replace,        // a file or a link
  create,
  remove,
  // These change names, and follow all of the above.
  make_folder,
  rename,
  remove_folder,
};

enum class Role : std::uint8_t {
  ordinary,
  evidence,     // shows where the root was, so it changes last and outlives a lost journal
  bookkeeping,  // one of our own files, which reports do not list
};

// Operations with the same number are applied all or not at all. In group 0 each stands alone.
using Group = std::uint32_t;

struct Content {
  Hash hash = 0;
  std::uint64_t size = 0;

  bool operator==(const Content&) const = default;
};

// Where in its run's folder an operation keeps what undoes it: the reverse edits of a file, the
// old target of a link, or the record that edits a database in either direction.
struct Record {
  std::string file;
  std::uint64_t offset = 0;
  Content content;
  // Runs of format version 1 kept the whole original instead, and noted no sizes.
  bool is_version_1 = false;
};

// One change to one file or folder. It says nothing of formats or applications.
struct Operation {
  Action action = Action::replace;
  Role role = Role::ordinary;
  Group group = 0;
  // 0 for content. Changes of names follow in numbered steps, and those of one step are unrelated.
  std::uint32_t step = 0;
  FileRef file;
  FileRef to;      // of a rename
  Content before;  // of a folder that is renamed, `hash` is its number on the disk
  Content after;
  std::int64_t modified_before = 0;
  bool ends_with_line = false;  // as a log does, to which another program may be appending
  std::uint32_t rules = 0;      // the caller's number for the rules that led to it
  std::uint64_t replacements = 0;

  // The new content waits in a numbered slot: in the state folder, or else in the file's place.
  std::uint32_t slot = 0;
  bool is_staged_in_place = false;
  Record record;
  bool is_backward = false;  // an edit in place by the record of the run that is being undone
  bool is_applied = false;

  // Not in the journal: the file as it was read, and whether that status proves the same content.
  os::Status seen;
  bool status_is_proof = false;

  bool changes_name() const { return action >= Action::make_folder; }
  bool has_slot() const { return !changes_name() && action != Action::edit_in_place; }
};

// Where a plan's new content waits for the commit. Each worker may call it at the same time, about
// one operation at a time. An os::Error concerns that file; a Failure ends the run.
class Staging {
 public:
  virtual ~Staging() = default;

  // These give the operation its slot. A file to be removed needs one to go to.
  virtual std::unique_ptr<os::NewFile> create_file(unsigned worker, Operation& operation) = 0;
  virtual void create_link(unsigned worker, Operation& operation, const std::string& target) = 0;
  virtual void reserve_slot(unsigned worker, Operation& operation) = 0;

  // Adds a piece to the operation's record, and sets all of that but its hash.
  virtual void add_to_record(unsigned worker, Operation& operation, std::string_view piece) = 0;
};

}  // namespace paths_align::plan
