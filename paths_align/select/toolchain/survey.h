#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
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
  Folder read(const std::string& path) const;

  os::FileSystem& fs_;
  std::mutex mutex_;
  std::atomic<bool> is_loaded_ = false;
  Knowledge knowledge_;
  // A folder has no value until it is read.
  std::unordered_map<std::string, std::optional<Folder>, TextHash, std::equal_to<>> folders_;
  std::string walked_;  // at and below it, only the folders in `folders_` need reading
};

}  // namespace paths_align::selection
