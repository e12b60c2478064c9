#include "store/sqlite/record_input.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

#include <new>
#include <utility>

#include "store/outcome.h"
#include "store/sqlite/record_format.h"

namespace paths_align::store::sqlite {

void reject_record() {
  throw Error(ProblemKind::database,
              "the record of this database's edits is damaged, or from another version of "
              "paths_align. To take the move back, migrate from the new path to the old one");
}

// Covers the pieces before the latest one.
struct RecordInput::Checksum {
  XXH64_state_t state;
};

RecordInput::RecordInput(const RecordSource& source)
    : source_(source),
      stored_buffer_(ZSTD_DStreamInSize(), '\0'),
      decompressor_(nullptr, ZSTD_freeDCtx),
      checksum_(std::make_unique<Checksum>()) {
  XXH64_reset(&checksum_->state, 0);
  std::string first_line;
  append_to(first_line, kVersion2Line.size());
  if (first_line == kVersion1Line) return;
  if (first_line != kVersion2Line) reject_record();
  stored_ = std::exchange(unread_, {});
  plain_buffer_.resize(ZSTD_DStreamOutSize());
  decompressor_.reset(ZSTD_createDCtx());
  if (!decompressor_) throw std::bad_alloc();
}

RecordInput::~RecordInput() = default;

void RecordInput::append_to(std::string& text, std::size_t size) {
  while (size > 0) {
    if (unread_.empty() && !refill()) reject_record();
    const std::string_view part = unread_.substr(0, size);
    text += part;
    unread_.remove_prefix(part.size());
    size -= part.size();
  }
}

std::uint64_t RecordInput::checksum() {
  XXH64_state_t state = checksum_->state;
  XXH64_update(&state, piece_.data(), piece_.size() - unread_.size());
  return XXH64_digest(&state);
}

void RecordInput::expect_end() {
  if (!unread_.empty() || refill() || !stored_.empty() || read_stored()) reject_record();
}

bool RecordInput::read_stored() {
  stored_ = {stored_buffer_.data(), source_(offset_, stored_buffer_.data(), stored_buffer_.size())};
  offset_ += stored_.size();
  return !stored_.empty();
}

bool RecordInput::refill() {
  if (is_version_1()) {
    if (!piece_.empty()) XXH64_update(&checksum_->state, piece_.data(), piece_.size());
    read_stored();
    unread_ = piece_ = std::exchange(stored_, {});
    return !unread_.empty();
  }
  while (unread_.empty() && !has_frame_ended_) {
    const bool has_input = !stored_.empty() || read_stored();
    ZSTD_inBuffer in{stored_.data(), stored_.size(), 0};
    ZSTD_outBuffer out{plain_buffer_.data(), plain_buffer_.size(), 0};
    const std::size_t result = ZSTD_decompressStream(decompressor_.get(), &out, &in);
    has_frame_ended_ = result == 0;
    const bool is_cut_off = !has_input && out.pos == 0 && !has_frame_ended_;
    if (ZSTD_isError(result) != 0 || is_cut_off) reject_record();
    stored_.remove_prefix(in.pos);
    unread_ = {plain_buffer_.data(), out.pos};
  }
  return !unread_.empty();
}

}  // namespace paths_align::store::sqlite
