#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "store/pieces.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

// Zstandard, a piece at a time and in bounded memory.
namespace paths_align::store::zstd {

class Decompressor {
 public:
  explicit Decompressor(Source source);

  // The next plain bytes, of all frames in turn. Returns less than `size` only at the end or before
  // a fault. Throws store::Error of the kind `invalid_zstd` at the fault itself.
  std::size_t read(char* buffer, std::size_t size);

 private:
  Source source_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  std::string compressed_;
  std::size_t used_ = 0;
  bool is_in_frame_ = false;
  std::string fault_;
};

// Makes one frame, with a checksum.
class Compressor {
 public:
  using Output = std::function<void(std::string_view compressed)>;

  // Level 0 is the library's default, and 1 its quickest.
  explicit Compressor(Output output, int level = 0);

  void add(std::string_view plain);
  // Without this call the frame is incomplete.
  void finish();

 private:
  void compress(std::string_view plain, bool is_last);

  Output output_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  std::string buffer_;
};

}  // namespace paths_align::store::zstd
