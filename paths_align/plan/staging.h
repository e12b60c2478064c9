#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "os/file_system.h"
#include "plan/operation.h"

namespace paths_align::plan {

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
