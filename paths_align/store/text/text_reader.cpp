#include "store/text/text_reader.h"

#include "store/faults.h"

namespace paths_align::store::text {
namespace {

constexpr std::size_t kBlockSize = std::size_t{256} << 10;
constexpr std::size_t kLongLine = std::size_t{4} << 20;

}  // namespace

TextReader::TextReader(Input& input)
    : input_(input), encoding_(Encoding::detect(input.head())), offset_(encoding_.bom_size) {}

std::string_view TextReader::next_block() {
  if (input_.is_head_whole() && input_.head().size() <= kLongLine) return all();
  text_.erase(0, handed_out_);
  for (handed_out_ = 0; handed_out_ == 0 && !exhausted_;) {
    if (text_.size() > kMaxDocumentSize) throw Error(too_large_fault("a line"));
    const std::size_t searched = text_.size();
    read_more();
    handed_out_ = find_cut(searched);
  }
  if (exhausted_) handed_out_ = text_.size();
  return std::string_view(text_).substr(0, handed_out_);
}

std::string_view TextReader::all() {
  if (exhausted_) return {};
  if (input_.status().size > kMaxDocumentSize) throw Error(too_large_fault());
  exhausted_ = true;
  const std::string_view bytes = input_.bytes().substr(encoding_.bom_size);
  return encoding_.to_utf8(bytes.substr(0, bytes.size() - bytes.size() % encoding_.unit_size),
                           decoded_);
}

void TextReader::read_more() {
  bytes_.resize(kBlockSize);
  std::size_t count = input_.read(offset_, bytes_.data(), kBlockSize);
  exhausted_ = count < kBlockSize;
  count -= count % encoding_.unit_size;
  // The two halves of a UTF-16 pair are decoded together.
  if (encoding_.unit_size == 2 && !exhausted_ &&
      (bytes_[count - (encoding_.big_endian ? 2 : 1)] & 0xFC) == 0xD8) {
    count -= 2;
  }
  offset_ += count;
  text_ += encoding_.to_utf8({bytes_.data(), count}, decoded_);
}

// Looks only at what follows `searched`, and gives 0 if the text cannot be cut there.
std::size_t TextReader::find_cut(std::size_t searched) const {
  const std::string_view fresh = std::string_view(text_).substr(searched);
  if (const auto at = fresh.rfind('\n'); at != std::string_view::npos) return searched + at + 1;
  if (text_.size() < kLongLine) return 0;

  // Far from any separator there is no path at all.
  constexpr std::size_t kLongestName = 4096;
  const std::size_t start = text_.size() - 2 * kLongestName;
  if (text_.find_first_of("/\\", start) == std::string::npos) {
    std::size_t cut = start + kLongestName;
    while (cut > start && (text_[cut] & 0xC0) == 0x80) --cut;
    return cut;
  }
  // Each of these ends a path and may start one, as the end of a block does. The later ones are
  // likelier to be part of a folder's name.
  for (const std::string_view sign : {"\r", "\t", "|", "<", ">", ";", ",/", " /", ",", " "}) {
    if (const auto at = fresh.rfind(sign); at != std::string_view::npos) return searched + at;
  }
  return 0;
}

}  // namespace paths_align::store::text
