#include "store/json/edit/edit_sink.h"

namespace paths_align::store::json {
namespace {

// Edits with fewer bytes than this between them become one, as that takes less room than two.
constexpr std::size_t kSmallestGap = 16;
constexpr std::size_t kMaxJoinedSize = std::size_t{1} << 16;

}  // namespace

void EditList::reset(std::string_view bytes) {
  bytes_ = bytes;
  edits_.clear();
  new_bytes_.clear();
}

template <typename Keep, typename Replace>
void EditList::for_each_piece(Keep keep, Replace replace) const {
  std::size_t done = 0;
  std::string_view new_bytes = new_bytes_;
  for (const Edit& edit : edits_) {
    if (edit.begin > done) keep(bytes_.substr(done, edit.begin - done));
    replace(bytes_.substr(edit.begin, edit.old_size), new_bytes.substr(0, edit.new_size));
    new_bytes.remove_prefix(edit.new_size);
    done = edit.begin + edit.old_size;
  }
  if (done < bytes_.size()) keep(bytes_.substr(done));
}

void EditList::send(Sink& sink) const {
  for_each_piece(
      [&](std::string_view bytes) { sink.keep(bytes); },
      [&](std::string_view before, std::string_view after) { sink.replace(before, after); });
}

void EditList::apply(std::string& output) const {
  output.clear();
  for_each_piece([&](std::string_view bytes) { output += bytes; },
                 [&](std::string_view /*before*/, std::string_view after) { output += after; });
}

EditRecorder::EditRecorder(EditList& list, const char* saved, std::string_view text,
                           const Encoding& encoding)
    : list_(list),
      text_(text),
      encoding_(encoding),
      first_edit_(list.edits_.size()),
      first_new_byte_(list.new_bytes_.size()),
      saved_at_(static_cast<std::size_t>(saved - list.bytes_.data())) {}

void EditRecorder::put(std::size_t begin, std::size_t end, std::string_view text,
                       bool /*continues*/) {
  std::vector<EditList::Edit>& edits = list_.edits_;
  std::string& new_bytes = list_.new_bytes_;
  if (new_bytes.capacity() < 2 * list_.bytes_.size()) {
    // Room to spare costs nothing until it is used, and growing would copy a large list.
    new_bytes.reserve(2 * list_.bytes_.size());
    edits.reserve(list_.bytes_.size() / kSmallestGap);
  }
  begin = saved_offset(begin);
  end = saved_offset(end);
  const bool joins = edits.size() > first_edit_ && edits.back().old_size < kMaxJoinedSize &&
                     begin - edits.back().begin - edits.back().old_size < kSmallestGap;
  if (!joins) edits.push_back({begin, 0, 0});

  EditList::Edit& edit = edits.back();
  const std::size_t gap = edit.begin + edit.old_size;
  const std::size_t size_before = new_bytes.size();
  new_bytes += list_.bytes_.substr(gap, begin - gap);
  encoding_.append(new_bytes, text);
  edit.old_size = static_cast<std::uint32_t>(end - edit.begin);
  edit.new_size += static_cast<std::uint32_t>(new_bytes.size() - size_before);
}

void EditRecorder::discard() {
  list_.edits_.resize(first_edit_);
  list_.new_bytes_.resize(first_new_byte_);
}

std::size_t EditRecorder::saved_offset(std::size_t text_offset) {
  saved_at_ += encoding_.saved_size(text_.substr(text_at_, text_offset - text_at_));
  text_at_ = text_offset;
  return saved_at_;
}

}  // namespace paths_align::store::json
