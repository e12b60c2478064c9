#include "store/text/text_store.h"

#include <algorithm>

#include "match/ascii.h"
#include "match/path_scan.h"
#include "store/encoding.h"
#include "store/faults.h"

namespace paths_align::store::text {
namespace {

// Whether the backslash at `at` may be the second byte of a character in Shift-JIS, GBK or Big5.
bool may_be_second_byte(std::string_view text, std::size_t at) {
  constexpr std::size_t kLookBack = 1024;
  if (match::is_ascii(match::byte_at(text, at - 1))) return false;
  std::size_t first = at;  // no byte below `@` is part of such a character
  while (at - first < kLookBack &&
         static_cast<unsigned char>(match::byte_at(text, first - 1)) >= '@')
    --first;
  if (find_invalid_utf8(text.substr(first, at - first)) == at - first) return false;
  for (const bool has_kana_of_one_byte : {false, true}) {
    std::size_t next = first;
    std::size_t pairs = 0;
    while (next < at) {
      const auto byte = static_cast<unsigned char>(text[next]);
      const bool is_kana = has_kana_of_one_byte && byte >= 0xA1 && byte <= 0xDF;
      const bool is_pair = byte > 0x80 && !is_kana;
      pairs = is_pair ? pairs + 1 : 0;
      next += is_pair ? 2 : 1;
    }
    // One such byte at the end of a Latin word is an accented letter, as in `café\a`.
    const bool ends_word = pairs == 1 && match::is_letter(match::byte_at(text, at - 2)) &&
                           static_cast<unsigned char>(text[at - 1]) >= 0xDF;
    if (next > at && !ends_word) return true;
  }
  return false;
}

bool may_split_character(std::string_view text, const match::Edit& edit) {
  for (std::size_t at = edit.begin; at < edit.end; ++at) {
    if (text[at] == '\\' && may_be_second_byte(text, at)) return true;
  }
  return false;
}

}  // namespace

void CodePageCheck::add(Editor& editor) {
  const std::string_view text = editor.text();
  for (const match::Edit& edit : editor.edits()) {
    // Where UTF-8 is replaced, the file is UTF-8 with some stray bytes.
    if (!is_ascii_text(edit.text) &&
        is_ascii_text(text.substr(edit.begin, edit.end - edit.begin))) {
      needs_unicode_ = true;
    }
  }
  const std::size_t invalid = find_invalid_utf8(text);
  if (invalid == text.size()) return;
  if (position_.empty()) position_ = editor.position(invalid);
  needs_unicode_ = needs_unicode_ || hides_old_path(text) ||
                   std::ranges::any_of(editor.edits(), [text](const match::Edit& edit) {
                     return may_split_character(text, edit);
                   });
}

std::optional<Fault> CodePageCheck::fault() const {
  if (position_.empty() || !needs_unicode_) return std::nullopt;
  return code_page_fault(position_);
}

bool CodePageCheck::hides_old_path(std::string_view text) const {
  if (std::ranges::all_of(rules_.moves(), is_ascii_text, &match::Matcher::NeutralRule::from))
    return false;
  for (std::size_t at = 0; at < text.size(); at = line_end(text, at) + 1) {
    const std::string_view line = text.substr(at, line_end(text, at) - at);
    if (find_invalid_utf8(line) == line.size()) continue;
    match::PathScan scan;
    match::PathScan::Item item;
    scan.reset(rules_, line);
    if (!scan.next(item) && may_hold_old_path(line, rules_)) return true;
  }
  return false;
}

}  // namespace paths_align::store::text
