#include "plan/reverse_edits.h"

#include <algorithm>
#include <utility>

#include "plan/content.h"
#include "store/faults.h"
#include "support/text.h"

namespace paths_align::plan {
namespace {

// Both are part of the format.
constexpr std::size_t kMostKnownEdits = 127;
constexpr std::size_t kLongestKnownEdit = 1024;

bool is_worth_knowing(const std::vector<KnownEdit>& known, std::uint64_t old_size) {
  return known.size() < kMostKnownEdits && old_size <= kLongestKnownEdit;
}

// Seven bits to a byte, the lowest first. The top bit says that more follow.
void append_number(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

// Whole characters, so that a preview can show them.
bool is_inside_character(std::string_view text, std::size_t at) {
  return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0) == 0x80;
}

store::Change describe_in_line(std::string_view piece, std::size_t at, const KnownEdit& edit) {
  constexpr std::size_t kContext = 200;
  const std::size_t end = at + std::min<std::uint64_t>(edit.new_size, piece.size() - at);
  const std::string_view left = piece.substr(at - std::min(at, kContext), std::min(at, kContext));
  const std::string_view right = piece.substr(end, kContext);
  const std::size_t first = at - (left.size() - (left.rfind('\n') + 1));
  const std::size_t last = end + std::min(right.find_first_of("\r\n"), right.size());
  return store::describe(piece.substr(first, last - first),
                         {.head = {at - first, end - first, edit.old_bytes}});
}

}  // namespace

void ReverseEditWriter::replace(std::string_view before, std::string_view after) {
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t head = 0;
  while (head < shorter && before[head] == after[head]) ++head;
  while (head > 0 && is_inside_character(after, head)) --head;
  std::size_t tail = 0;
  while (head + tail < shorter &&
         before[before.size() - 1 - tail] == after[after.size() - 1 - tail])
    ++tail;
  while (tail > 0 && is_inside_character(after, after.size() - tail)) --tail;
  const std::string_view old_bytes = before.substr(head, before.size() - head - tail);
  const std::uint64_t new_size = after.size() - head - tail;
  if (old_bytes.empty() && new_size == 0) return keep(after.size());

  append_number(bytes_, std::exchange(gap_, tail) + head);
  const auto same = std::ranges::find_if(known_, [&](const KnownEdit& edit) {
    return edit.new_size == new_size && edit.old_bytes == old_bytes;
  });
  if (same != known_.end()) return append_number(bytes_, same - known_.begin() + 1);
  append_number(bytes_, 0);
  append_number(bytes_, new_size);
  append_number(bytes_, old_bytes.size());
  bytes_ += old_bytes;
  if (is_worth_knowing(known_, old_bytes.size()))
    known_.push_back({new_size, std::string(old_bytes)});
}

Reverter::Reverter(std::unique_ptr<os::File> edits, Output output,
                   std::vector<store::Change>* changes)
    : edits_(std::move(edits)), output_(std::move(output)), changes_(changes) {
  read_gap();
}

Reverter::Reverter(std::unique_ptr<os::File> original, std::uint64_t new_size, Output output)
    : edits_(std::move(original)), output_(std::move(output)), to_drop_(new_size) {
  copy(edits_->status().size, output_);
}

std::string_view Reverter::read(std::uint64_t most) {
  if (unread_.empty()) {
    buffer_.resize(std::min<std::uint64_t>(edits_->status().size, 1 << 16));
    unread_ = {buffer_.data(), edits_->read(offset_, buffer_.data(), buffer_.size())};
    if (unread_.empty()) fail_for_damaged_record();
  }
  const std::string_view piece = unread_.substr(0, std::min<std::uint64_t>(most, unread_.size()));
  unread_.remove_prefix(piece.size());
  offset_ += piece.size();
  return piece;
}

std::uint64_t Reverter::read_number() {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(read(1)[0]);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  fail_for_damaged_record();
}

void Reverter::copy(std::uint64_t size, const Output& output) {
  while (size > 0) {
    const std::string_view piece = read(size);
    output(piece);
    size -= piece.size();
  }
}

void Reverter::read_gap() {
  has_edit_ = !at_end_of_edits();
  if (has_edit_) to_keep_ = read_number();
  end_of_edits_ += to_keep_;
}

void Reverter::apply_edit(std::string_view piece, std::size_t at) {
  KnownEdit spelled_out;
  const KnownEdit* edit = &spelled_out;
  if (const std::uint64_t number = read_number(); number == 0) {
    spelled_out.new_size = read_number();
    const std::uint64_t old_size = read_number();
    if (old_size > kLongestKnownEdit) {
      copy(old_size, output_);
    } else {
      copy(old_size, [&](std::string_view bytes) { spelled_out.old_bytes += bytes; });
    }
    if (is_worth_knowing(known_, old_size)) known_.push_back(spelled_out);
    if (changes_ != nullptr && old_size > kLongestKnownEdit) {
      changes_->push_back({.line = line_,
                           .before = counted(spelled_out.new_size, "byte"),
                           .after = counted(old_size, "byte")});
      piece = {};
    }
  } else if (number <= known_.size()) {
    edit = &known_[number - 1];
  } else {
    fail_for_damaged_record();
  }
  output_(edit->old_bytes);
  if (changes_ != nullptr && !piece.empty()) {
    changes_->push_back(describe_in_line(piece, at, *edit));
    changes_->back().line = line_;
  }
  to_drop_ = edit->new_size;
  end_of_edits_ += to_drop_;
  read_gap();
}

void Reverter::feed(std::string_view piece) {
  for (std::size_t at = 0;;) {
    const std::size_t rest = piece.size() - at;
    std::size_t count = rest;
    if (to_drop_ > 0) {
      count = static_cast<std::size_t>(std::min<std::uint64_t>(rest, to_drop_));
      to_drop_ -= count;
    } else if (has_edit_ && to_keep_ == 0) {
      apply_edit(piece, at);
      continue;
    } else {
      if (has_edit_) count = static_cast<std::size_t>(std::min<std::uint64_t>(rest, to_keep_));
      if (has_edit_) to_keep_ -= count;
      output_(piece.substr(at, count));
    }
    if (count == 0) return;
    if (changes_ != nullptr) line_ += std::ranges::count(piece.substr(at, count), '\n');
    at += count;
  }
}

void Reverter::finish() {
  feed({});
  if (has_edit_ || to_drop_ > 0) fail_for_damaged_record();
}

}  // namespace paths_align::plan
