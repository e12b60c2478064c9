#include "store/sqlite/planner.h"

#include <algorithm>
#include <string>

#include "store/binary/binary_store.h"
#include "support/text.h"

namespace paths_align::store::sqlite {

bool is_text_blob(std::string_view bytes) {
  const auto is_control = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  return std::none_of(bytes.begin(), bytes.end(), is_control) && is_utf8(bytes);
}

UnwrittenBlobs::UnwrittenBlobs(const match::Matcher& rules)
    : holds_old_path_(binary::old_path_test(rules)) {}

std::optional<Leftover> UnwrittenBlobs::leftover() const {
  const std::string by_flag = "migrate with --blobs, or set \"blobs\": true in .paths_align.json";
  const std::string by_hand = "change the path with the database's application";
  if (has_text_ && has_binary_) {
    return Leftover{"text and binary BLOB",
                    "for the text, " + by_flag + "; for the rest, " + by_hand};
  }
  if (has_text_) return Leftover{"text BLOB", by_flag};
  if (has_binary_) return Leftover{"binary BLOB", by_hand};
  return std::nullopt;
}

}  // namespace paths_align::store::sqlite
