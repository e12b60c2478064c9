#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/file_system.h"
#include "store/outcome.h"

// Some files are never replaced, but edited through their own library, from a record that their
// store gave to Sink::record_edits().
namespace paths_align::store {

enum class Direction { forward, backward };

struct Applied {
  std::uint64_t changed = 0;  // values written now
  std::uint64_t left = 0;     // values that are gone, or do not have the new text afterwards
};

// In one durable step, sets each value that is still as the record expects. Doing it again changes
// nothing. With `dry_run` it only counts, and touches nothing. If `changes` is given, it gains one
// entry for each value that is set. The record is read in pieces. Throws store::Error.
Applied edit_in_place(const std::string& path, os::File& record, Direction direction, bool dry_run,
                      std::vector<Change>* changes = nullptr, bool has_spare_thread = false);

}  // namespace paths_align::store
