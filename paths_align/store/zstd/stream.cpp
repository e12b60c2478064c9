#include "store/zstd/stream.h"

#include <zstd.h>

#include <new>
#include <utility>

#include "store/outcome.h"

namespace paths_align::store::zstd {

Decompressor::Decompressor(Source source)
    : source_(std::move(source)), context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

std::size_t Decompressor::read(char* buffer, std::size_t size) {
  ZSTD_outBuffer out{buffer, size, 0};
  while (out.pos < size && fault_.empty()) {
    if (used_ == compressed_.size()) {
      compressed_.resize(ZSTD_DStreamInSize());
      compressed_.resize(source_(compressed_.data(), compressed_.size()));
      used_ = 0;
    }
    if (compressed_.empty() && !is_in_frame_) break;
    ZSTD_inBuffer in{compressed_.data(), compressed_.size(), used_};
    const std::size_t before = out.pos;
    const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    used_ = in.pos;
    is_in_frame_ = result != 0;
    if (ZSTD_isError(result) != 0) {
      fault_ = ZSTD_getErrorName(result);
    } else if (compressed_.empty() && is_in_frame_ && out.pos == before) {
      fault_ = "it ends too early";
    }
  }
  if (fault_.empty() || out.pos > 0) return out.pos;
  throw Error(ProblemKind::invalid_zstd, "it cannot be decompressed (" + fault_ +
                                             "); restore the file from a backup, or exclude it");
}

Compressor::Compressor(Output output, int level)
    : output_(std::move(output)),
      context_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      buffer_(ZSTD_CStreamOutSize(), '\0') {
  if (!context_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
}

void Compressor::add(std::string_view plain) { compress(plain, false); }

void Compressor::finish() { compress({}, true); }

void Compressor::compress(std::string_view plain, bool is_last) {
  ZSTD_inBuffer in{plain.data(), plain.size(), 0};
  for (std::size_t left = 1; is_last ? left > 0 : in.pos < in.size;) {
    ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
    left = ZSTD_compressStream2(context_.get(), &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(left) != 0) {
      throw Error(ProblemKind::io, std::string("cannot compress it: ") + ZSTD_getErrorName(left));
    }
    if (out.pos > 0) output_({buffer_.data(), out.pos});
  }
}

}  // namespace paths_align::store::zstd
