#include "profile/engine/lock_folder.h"

#include <chrono>

#include "plan/fault.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

using namespace std::chrono_literals;

// The folder must stay empty, or its other users could not remove it after a crash of ours. So a
// file beside it says that it is ours, and the next run need not wait for it to grow stale.
std::string marker_of(const std::string& path) { return path + ".paths_align"; }

class LockFolder final : public os::Lock {
 public:
  LockFolder(os::FileSystem& fs, std::string path) : fs_(fs), path_(std::move(path)) {}
  ~LockFolder() override {
    // What cannot be removed grows stale, and stops nobody for long.
    plan::fault_of([&] {
      fs_.remove(path_);
      fs_.remove(marker_of(path_));
    });
  }

 private:
  os::FileSystem& fs_;
  std::string path_;
};

bool is_held(os::FileSystem& fs, const std::string& path) {
  const os::Status status = fs.status(path);
  if (status.type == os::FileType::missing) return false;
  const os::Status marker = fs.status(marker_of(path));
  const std::chrono::nanoseconds touched(status.modified);
  const std::chrono::nanoseconds marked(marker.modified);
  if (marker.type != os::FileType::missing && std::chrono::abs(touched - marked) < 1s) return false;
  return std::chrono::system_clock::now().time_since_epoch() - touched < 10s;
}

}  // namespace

std::unique_ptr<os::Lock> hold_lock_folder(os::FileSystem& fs, const std::string& path,
                                           bool only_check) {
  for (int attempt = 0; attempt < 40; ++attempt, fs.wait(50ms)) {
    if (is_held(fs, path)) continue;
    if (only_check) return nullptr;
    if (fs.status(path).type != os::FileType::missing) fs.remove(path);
    write_file(fs, marker_of(path), "");
    if (fs.create_directory(path)) return std::make_unique<LockFolder>(fs, path);
    fs.remove(marker_of(path));
  }
  throw Failure("busy", "the application is writing the file that this folder guards. Run again",
                path);
}

}  // namespace paths_align::profile
