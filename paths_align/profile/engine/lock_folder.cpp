#include "profile/engine/lock_folder.h"

#include <chrono>
#include <future>

#include "plan/fault.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

using namespace std::chrono_literals;

constexpr auto kStaleAfter = 10s;
constexpr auto kTouchEvery = 500ms;

// The folder must stay empty, or its other users could not remove it after a crash of ours. So a
// file beside it says which folder is ours, and is locked for as long as we live.
std::string marker_of(const std::string& path) { return path + ".paths_align"; }
// The folder is made under this name, so that its marker is there before anyone sees it.
std::string draft_of(const std::string& path) { return path + ".paths_align-new"; }

std::chrono::nanoseconds time_now() { return std::chrono::system_clock::now().time_since_epoch(); }

std::string identity_of(const os::Status& folder) {
  return std::to_string(folder.id) + " " + std::to_string(folder.born);
}

// A folder that has replaced ours may have its id, but is younger than our last touch by at least
// the time in which a lock grows stale.
bool is_same_lock(const os::Status& folder, std::string_view identity, std::int64_t touched) {
  return folder.type == os::FileType::directory && identity_of(folder) == identity &&
         std::chrono::nanoseconds(folder.modified - touched) < 2s;
}

bool is_abandoned(os::FileSystem& fs, const std::string& path) {
  const os::Status marker = fs.status(marker_of(path));
  return marker.type == os::FileType::file && fs.try_lock(marker_of(path)) &&
         is_same_lock(fs.status(path), read_file(fs, marker_of(path)).value_or(""),
                      marker.modified);
}

class LockFolder final : public os::Lock {
 public:
  LockFolder(os::FileSystem& fs, std::string path) : fs_(fs), path_(std::move(path)) {}

  ~LockFolder() override {
    try {
      released_.set_value();
      if (toucher_.valid()) toucher_.wait();
      if (is_ours()) fs_.remove(path_);
      marker_lock_.reset();
      clear_abandoned_lock(fs_, path_);
    } catch (const std::exception&) {
      return;  // the next run clears it
    }
  }

  bool take() {
    if (!fs_.create_directory(draft_of(path_))) return false;
    write_file(fs_, marker_of(path_), identity_of(fs_.status(draft_of(path_))));
    fs_.flush({marker_of(path_)}, {std::string(parent_of(path_))});
    marker_lock_ = fs_.try_lock(marker_of(path_));
    if (!marker_lock_ || !fs_.rename_unless_taken(draft_of(path_), path_)) return false;
    const os::Status taken = os::native_file_system().status(path_);
    identity_ = identity_of(taken);
    touched_ = taken.modified;
    toucher_ = std::async(std::launch::async, [this, released = released_.get_future()] {
      while (released.wait_for(kTouchEvery) == std::future_status::timeout)
        plan::fault_of([this] { touch(); });
    });
    return true;
  }

 private:
  // If this process is suspended for long, the lock grows stale and another may have it.
  bool is_ours() const {
    return is_same_lock(os::native_file_system().status(path_), identity_, touched_);
  }

  void touch() {
    if (!is_ours()) return;
    touched_ = time_now().count();
    os::set_modified(marker_of(path_), touched_);
    os::set_modified(path_, touched_);
  }

  os::FileSystem& fs_;
  std::string path_;
  std::unique_ptr<os::Lock> marker_lock_;
  std::string identity_;
  std::int64_t touched_ = 0;
  std::promise<void> released_;
  std::future<void> toucher_;
};

}  // namespace

std::unique_ptr<os::Lock> hold_lock_folder(os::FileSystem& fs, const std::string& path,
                                           bool only_check) {
  for (int attempt = 0; attempt < 40; ++attempt, fs.wait(50ms)) {
    if (!only_check) clear_abandoned_lock(fs, path);
    const os::Status found = fs.status(path);
    const bool is_there = found.type != os::FileType::missing;
    const bool is_stale = time_now() - std::chrono::nanoseconds(found.modified) >= kStaleAfter;
    if (is_there && !is_stale && !is_abandoned(fs, path)) continue;
    if (only_check) return nullptr;
    if (is_there) fs.remove(path);
    auto lock = std::make_unique<LockFolder>(fs, path);
    if (lock->take()) return lock;
  }
  throw Failure(ProblemKind::busy,
                "the application is writing the file that this folder guards. Run again", path);
}

void clear_abandoned_lock(os::FileSystem& fs, const std::string& path) {
  const bool is_marked = fs.is_file(marker_of(path));
  if (is_marked && !fs.try_lock(marker_of(path))) return;
  if (is_marked && is_abandoned(fs, path)) fs.remove(path);
  if (fs.is_folder(draft_of(path))) fs.remove(draft_of(path));
  if (!is_marked) return;
  fs.flush({}, {std::string(parent_of(path))});  // no power cut may leave a lock without its marker
  fs.remove(marker_of(path));
}

}  // namespace paths_align::profile
