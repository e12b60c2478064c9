#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "os/file_system.h"
#include "store/outcome.h"

// Reverse edits turn a file's new content back into its old. They take about two bytes for each
// replacement, and still apply to a log that has grown. docs/safety.md describes the format.
namespace paths_align::plan {

// A change that may well recur in the same file: so many new bytes stand for these old ones.
struct KnownEdit {
  std::uint64_t new_size = 0;
  std::string old_bytes;
};

class ReverseEditWriter {
 public:
  void keep(std::size_t size) { gap_ += size; }
  void replace(std::string_view before, std::string_view after);

  // What has been written so far. The caller may empty it at any time.
  std::string& bytes() { return bytes_; }

 private:
  std::string bytes_;
  std::uint64_t gap_ = 0;
  std::vector<KnownEdit> known_;
};

// Applies reverse edits to content that arrives in pieces. What follows the last edit is kept.
class Reverter {
 public:
  using Output = std::function<void(std::string_view)>;

  // If `changes` is set, it receives each edit as a preview shows it.
  Reverter(std::unique_ptr<os::File> edits, Output output, std::vector<store::Change>* changes);
  // Takes all of `original` for the first `new_size` bytes.
  Reverter(std::unique_ptr<os::File> original, std::uint64_t new_size, Output output);

  void feed(std::string_view piece);
  // Call it once, after the last piece.
  void finish();
  // Where in the new content the last edit ended.
  std::uint64_t end_of_edits() const { return end_of_edits_; }

 private:
  bool at_end_of_edits() const { return offset_ >= edits_->status().size; }
  std::string_view read(std::uint64_t most);
  std::uint64_t read_number();
  void copy(std::uint64_t size, const Output& output);
  void read_gap();
  void apply_edit(std::string_view piece, std::size_t at);

  std::unique_ptr<os::File> edits_;
  Output output_;
  std::vector<store::Change>* changes_ = nullptr;
  std::string buffer_;
  std::string_view unread_;
  std::uint64_t offset_ = 0;
  std::vector<KnownEdit> known_;
  std::uint64_t to_drop_ = 0;
  std::uint64_t to_keep_ = 0;
  bool has_edit_ = false;
  std::uint64_t end_of_edits_ = 0;
  std::uint64_t line_ = 1;
};

}  // namespace paths_align::plan
