#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_DCtx_s;

namespace paths_align::store::sqlite {

// Copies some of the record's bytes from this offset, and returns how many. 0 at the end.
using RecordSource =
    std::function<std::size_t(std::uint64_t offset, char* buffer, std::size_t size)>;

[[noreturn]] void reject_record();

// The bytes of a record after its first line, decompressed if its version is compressed.
// Reading past the end rejects the record.
class RecordInput {
 public:
  explicit RecordInput(const RecordSource& source);
  ~RecordInput();

  bool is_version_1() const { return !decompressor_; }
  char letter() {
    if (unread_.empty() && !refill()) reject_record();
    const char next = unread_.front();
    unread_.remove_prefix(1);
    return next;
  }
  // The text grows as bytes arrive, so that a false length runs out of input and not of memory.
  void append_to(std::string& text, std::size_t size);
  // For version 1: the XXH64 of all that has been read.
  std::uint64_t checksum();
  // Rejects the record if more follows, or if the checksum of a compressed one is wrong.
  void expect_end();

 private:
  struct Checksum;

  bool read_stored();
  bool refill();

  const RecordSource& source_;
  std::uint64_t offset_ = 0;
  std::string stored_buffer_;
  std::string plain_buffer_;
  std::string_view stored_;  // read from the source, and not yet passed on
  std::string_view piece_;   // the latest piece of plain bytes
  std::string_view unread_;  // the end of that piece
  bool has_frame_ended_ = false;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  std::unique_ptr<Checksum> checksum_;
};

}  // namespace paths_align::store::sqlite
