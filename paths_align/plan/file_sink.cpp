#include "plan/file_sink.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "support/files.h"

namespace paths_align::plan {
namespace {

constexpr std::size_t kBufferSize = 1 << 18;

// A write in the same tick of the file system's clock as the one before leaves the times as they
// are, so the status of a file that has just changed proves nothing.
bool is_settled(const os::Status& status) {
  using namespace std::chrono;
  const bool has_fine_clock = status.changed % 10'000'000 != 0;
  const nanoseconds tick = has_fine_clock ? milliseconds(50) : milliseconds(3000);
  return nanoseconds(status.changed) < system_clock::now().time_since_epoch() - tick;
}

void add_piece(std::optional<Hasher>& hasher, std::string_view piece) {
  if (!hasher) hasher.emplace();
  hasher->add(piece);
}

Hash hash_with_last(std::optional<Hasher>& hasher, std::string_view piece) {
  if (!hasher) return hash_of(piece);
  hasher->add(piece);
  return hasher->result();
}

}  // namespace

FileSink::FileSink(store::Input& input, Operation& operation, Target target,
                   std::function<void()> on_first_change)
    : input_(input),
      operation_(operation),
      target_(target),
      on_first_change_(std::move(on_first_change)) {}

void FileSink::keep(std::string_view bytes) {
  if (!has_begun_) {
    offset_ += bytes.size();
    return;
  }
  note_old(bytes);
  reverse_edits_.keep(bytes.size());
  write(bytes);
}

void FileSink::replace(std::string_view before, std::string_view after) {
  if (!wants_content()) return;
  if (!has_begun_) begin();
  note_old(before);
  write(after);
  if (!target_.is_undoable || input_.is_link()) return;
  reverse_edits_.replace(before, after);
  if (reverse_edits_.bytes().size() < kBufferSize) return;
  record_edits(reverse_edits_.bytes());
  reverse_edits_.bytes().clear();
}

void FileSink::record_edits(std::string_view piece) {
  if (!wants_content()) return;
  add_piece(record_hash_, piece);
  target_.staging->add_to_record(target_.worker, operation_, piece);
}

void FileSink::begin() {
  on_first_change_();
  has_begun_ = true;
  target_.buffer.clear();
  if (!input_.is_link()) file_ = target_.staging->create_file(target_.worker, operation_);
  if (!input_.is_head_whole()) old_hash_.emplace();
  copy_up_to(std::exchange(offset_, 0));
}

void FileSink::copy_up_to(std::uint64_t end) {
  if (offset_ >= end) return;
  if (input_.is_head_whole()) return keep(input_.head().substr(offset_, end - offset_));
  std::string piece(kBufferSize, '\0');
  while (offset_ < end) {
    const std::size_t count =
        input_.read(offset_, piece.data(), std::min<std::uint64_t>(piece.size(), end - offset_));
    if (count == 0) return;
    keep({piece.data(), count});
  }
}

void FileSink::note_old(std::string_view bytes) {
  offset_ += bytes.size();
  if (old_hash_) old_hash_->add(bytes);
}

void FileSink::write(std::string_view bytes) {
  std::string& buffer = target_.buffer;
  if (!bytes.empty()) operation_.ends_with_line = bytes.back() == '\n';
  operation_.after.size += bytes.size();
  if (file_ && buffer.size() + bytes.size() > kBufferSize) {
    write_through(buffer);
    buffer.clear();
    if (bytes.size() >= kBufferSize / 4) return write_through(bytes);
  }
  buffer += bytes;
}

void FileSink::write_through(std::string_view bytes) {
  add_piece(new_hash_, bytes);
  file_->append(bytes);
}

void FileSink::finish(std::optional<std::int64_t> modified, std::int64_t same_size_advance) {
  if (operation_.action == Action::edit_in_place) return finish_record();
  if (!has_begun_) begin();
  const os::Status& seen = input_.status();
  copy_up_to(input_.is_head_whole() ? input_.head().size() : seen.size);
  if (input_.is_link()) return finish_link();

  operation_.before = {old_hash_ ? old_hash_->result() : hash_of(input_.head()), offset_};
  operation_.after.hash = hash_with_last(new_hash_, target_.buffer);
  operation_.status_is_proof = offset_ == seen.size && is_settled(seen);
  file_->append(target_.buffer);
  const std::int64_t advance = operation_.after.size == seen.size ? same_size_advance : 0;
  file_->imitate(*input_.file(), modified.value_or(seen.modified + advance));
  file_->close();
  finish_record();
}

void FileSink::finish_link() {
  operation_.before = {link_hash(input_.head()), input_.head().size()};
  operation_.after.hash = link_hash(target_.buffer);
  target_.staging->create_link(target_.worker, operation_, target_.buffer);
  reverse_edits_.bytes() = input_.head();
  finish_record();
}

void FileSink::finish_record() {
  if (!target_.is_undoable && operation_.action != Action::edit_in_place) return;
  operation_.record.content.hash = hash_with_last(record_hash_, reverse_edits_.bytes());
  target_.staging->add_to_record(target_.worker, operation_, reverse_edits_.bytes());
}

}  // namespace paths_align::plan
