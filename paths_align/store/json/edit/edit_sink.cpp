#include "store/json/edit/edit_sink.h"
#include "store/text/value.h"

namespace paths_align::store::json {

bool AsciiCheck::is_ascii() {
  if (!is_ascii_) is_ascii_ = text::is_ascii_text(text_);
  return *is_ascii_;
}

void StringEscaper::put(std::size_t begin, std::size_t end, std::string_view text, bool continues) {
  begin = map_.raw_offset(begin);
  end = map_.raw_offset(end);
  if (!continues) style_ = style_of(raw_.substr(begin, end - begin));
  if (style_.non_ascii == EscapeStyle::unknown && outermost_ != nullptr &&
      !text::is_ascii_text(text) && outermost_->is_ascii()) {
    style_.non_ascii = EscapeStyle::escaped;
  }
  buffer_.clear();
  append_encoded(buffer_, text, style_);
  outer_.put(offset_ + begin, offset_ + end, buffer_, continues);
}

}  // namespace paths_align::store::json
