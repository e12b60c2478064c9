#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "os/file_system.h"
#include "store/names.h"

namespace paths_align::store {

// How many readable bytes follow what Input::head() and Input::bytes() return.
inline constexpr std::size_t kPadding = 64;
// The most that a store may hold in memory as one document.
inline constexpr std::uint64_t kMaxDocumentSize = std::uint64_t{1} << 30;

// The file or link that a store is reading. Keeps its buffer for the next: use one per thread.
class Input {
 public:
  // `check_cancelled` is called before each read() and may throw.
  explicit Input(
      os::FileSystem& fs, std::function<void()> check_cancelled = [] {});

  // `path` is absolute. Reads the head.
  void open_file(std::string_view path);
  // The same, but the head of all but a tiny file is only its first KiB.
  void open_start(std::string_view path);
  void open_link(std::string_view path);
  // Call it before another library opens the file: on POSIX, closing later would drop its locks.
  void close() { file_.reset(); }

  // How many more threads a store may start for one large file; none at first. The planner sets it
  // when it has fewer files than threads, and it holds for later files too. The store may then call
  // read() and its Sink from those threads: the Sink one call at a time and in order, but read(),
  // and so `check_cancelled`, also while the Sink is at work.
  void set_spare_threads(unsigned count) { spare_threads_ = count; }
  unsigned spare_threads() const { return spare_threads_; }

  os::FileSystem& file_system() const { return fs_; }
  const std::string& path() const { return path_; }
  std::string_view name() const {
    return std::string_view(path_).substr(path_.size() - name_size_);
  }
  const os::Status& status() const { return status_; }
  bool is_link() const { return status_.type == os::FileType::link; }
  // Null for a link, and after close().
  os::File* file() const { return file_.get(); }

  // All of a file of up to 1 MiB, else at least its first 8 KiB. Of a link, its target.
  std::string_view head() const { return {data(), size_}; }
  bool is_head_whole() const { return is_whole_; }
  // The whole file, which must not exceed kMaxDocumentSize. Ends the life of an earlier head().
  std::string_view bytes();
  // For a store that streams. Returns less than `size` only at the end of the file.
  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size);
  // As in os::File.
  std::uint64_t skip_hole(std::uint64_t offset) const {
    return file_ ? file_->skip_hole(offset) : offset;
  }

 private:
  // A large allocation starts 16 bytes into a page, and some AMD CPUs read a file to there three
  // times as slowly.
  struct alignas(64) CacheLine {
    std::array<char, 64> bytes;
  };

  char* data() const { return reinterpret_cast<char*>(buffer_.get()); }
  void open(std::string_view path);
  void reserve(std::size_t size);
  void fill(std::size_t size);

  os::FileSystem& fs_;
  std::function<void()> check_cancelled_;
  std::string path_;
  std::size_t name_size_ = 0;  // each kind of file asks for the name
  os::Status status_;
  std::unique_ptr<os::File> file_;
  std::unique_ptr<CacheLine[]> buffer_;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
  bool is_whole_ = false;
  unsigned spare_threads_ = 0;
};

inline bool is_named(const Input& input, const Names& names) { return names.fit(input.name()); }
// Whether a folder of this name lies anywhere above the file.
bool is_below(const Input& input, std::string_view folder);

}  // namespace paths_align::store
