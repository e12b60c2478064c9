#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "os/file_system.h"
#include "plan/operation.h"

// Tells from a file's bytes what has become of an operation.
namespace paths_align::plan {

bool begins_with(os::File& file, const Content& content);

// How much of the file the operation wrote, if the file still begins with that.
std::optional<std::uint64_t> written_size(os::File& file, const Operation& operation);

enum class Side {
  before,
  after,
  grown,  // as after, with something appended
  neither,
};

// For an operation that replaces, creates or removes the file or link that is now at `path`.
Side side_of(os::FileSystem& fs, const std::string& path, const Operation& operation);

// The record as a file of its own. Throws store::Error if it is damaged or gone.
std::unique_ptr<os::File> open_record(os::FileSystem& fs, const std::string& run_folder,
                                      const Record& record);
[[noreturn]] void fail_for_damaged_record();

}  // namespace paths_align::plan
