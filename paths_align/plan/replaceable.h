#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "os/file_system.h"
#include "plan/operation.h"

namespace paths_align::plan {

// Whether a rename can lead from one of these folders to the other.
inline bool is_same_mount(const os::Status& a, const os::Status& b) {
  return a.device == b.device && a.mount == b.mount;
}

// Asks beforehand what the commit would find out, so that a preview says the same as the run.
// Remembers its answers: use one per thread.
class ReplacementCheck {
 public:
  ReplacementCheck(os::FileSystem& fs, const Places& places, std::string state_folder);

  // Decides where the operation's new content waits, going by `Operation::seen`. Throws os::Error
  // if nowhere would do.
  void choose_staging(Operation& operation);

 private:
  const os::Status& state_status();

  os::FileSystem& fs_;
  const Places& places_;
  std::string state_folder_;
  std::optional<os::Status> state_status_;
  // The last question that was answered, since neighbouring files ask the same.
  std::optional<std::tuple<PlaceId, std::string, std::uint32_t, std::uint32_t, std::uint64_t>>
      last_;
  bool last_answer_ = false;
};

}  // namespace paths_align::plan
