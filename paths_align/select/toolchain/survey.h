#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "select/toolchain/checksums.h"
#include "select/toolchain/toolchain.h"

namespace paths_align::selection {

// What the folders above a file say of it: which tools made them, and what they vouch for. It reads
// the toolchains, and each folder, when it is first asked about them. Threads may share it. Paths
// are absolute.
class Survey {
 public:
  struct Folder {
    std::vector<const Toolchain*> toolchains;
    Checksums checksums;
    std::size_t path_size = 0;
    const Folder* outer = nullptr;  // the next one above that has anything to say
  };

  struct Above {
    std::string_view path;   // of the folder
    std::string_view below;  // the file's path from there
    const Folder* folder;
  };

  explicit Survey(os::FileSystem& fs) : fs_(fs) {}

  const std::vector<Toolchain>& toolchains() { return knowledge().toolchains; }
  // The folders above a file that have anything to say, the nearest first. Last come the toolchains
  // that have no folder, with an empty path.
  std::vector<Above> above(std::string_view file);

  // Whether a file or folder of this name may give a folder something to say.
  bool is_telling(std::string_view name);
  // Spares reading the folders again that a walk has just read. `telling` has each path below `top`
  // whose name is_telling().
  void note_walk(const std::string& top, const std::vector<std::string>& telling);

 private:
  struct Knowledge {
    std::vector<Toolchain> toolchains;
    std::unordered_set<std::string_view> names;  // in which a folder's path ends, or that it holds
    Folder anywhere;
  };

  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  const Knowledge& knowledge();
  const Folder* nearest(std::string_view path);
  Folder read(const std::string& path);

  os::FileSystem& fs_;
  std::mutex mutex_;
  std::atomic<bool> is_loaded_ = false;
  Knowledge knowledge_;
  std::deque<Folder> folders_;
  std::unordered_map<std::string, const Folder*, TextHash, std::equal_to<>> nearest_;
  std::string walked_;  // at and below it, only the folders in `telling_` need reading
  std::unordered_set<std::string, TextHash, std::equal_to<>> telling_;
};

}  // namespace paths_align::selection
