#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace paths_align::match {

// An absolute path of either OS, as text. It means the same on every host.
class Path {
 public:
  // Accepts `/a`, `D:\a`, `D:/a`, a bare `D:`, `\\host\share\a` and the `\\?\` forms. The marker,
  // repeated and trailing separators and `.` are dropped, and `..` is resolved.
  static std::optional<Path> parse(std::string_view text);

  // As users write it: backslashes for Windows, and a trailing separator only on `/` and `D:\`.
  const std::string& text() const { return text_; }
  // The names below `/`, the drive or the share.
  const std::vector<std::string>& names() const { return names_; }
  bool is_windows() const { return text_.front() != '/'; }
  bool is_share() const { return text_.front() == '\\'; }

  // These compare as the matcher does: NFC and NFD alike, and any case on Windows.
  bool same_as(const Path& other) const;
  bool contains(const Path& other) const;  // also true of the same path

  // `count` must not exceed names().size().
  Path without_last(std::size_t count) const;
  // `relative` is separated by `/`, and may be empty.
  Path joined(std::string_view relative) const;
  // This path after `from` has moved to `to`; nothing if it is not under `from`.
  std::optional<Path> moved(const Path& from, const Path& to) const;

 private:
  Path() = default;

  // The drive or the share; empty for POSIX.
  std::string_view root() const;
  void append(std::string_view name);
  void append_all(std::string_view relative, std::string_view separators);
  void remove_last();

  std::string text_;
  std::size_t root_size_ = 0;
  std::vector<std::string> names_;
};

// Compares two file names as the matcher does.
bool same_name(std::string_view a, std::string_view b, bool windows);

// Whether `text` starts as an absolute path or a `file:` URI does. Five bytes are enough to tell.
bool begins_like_path(std::string_view text);

// The path that stored `text` is as a whole: an absolute path of one line, or a `file:` URI. Here
// `//host/share` is a share, while Path::parse reads it as POSIX does.
std::optional<Path> whole_path(std::string_view text);

}  // namespace paths_align::match
