#include "store/text/code_page.h"

#include <algorithm>

#include "match/path_scan.h"
#include "store/json/faults.h"
#include "store/json/parser.h"

namespace paths_align::store::text {

Fault code_page_fault(const std::string& position) {
  return {"encoding", position +
                          ": the text is not UTF-8 and may be in a legacy code page; convert the "
                          "file, for example with `iconv -f GBK -t UTF-8` (name its real code "
                          "page), or save it as UTF-8 in an editor"};
}

void CodePageCheck::add(Editor& editor) {
  const std::string_view text = editor.text();
  for (const match::Edit& edit : editor.edits()) {
    // Where UTF-8 is replaced, the file is UTF-8 with some stray bytes.
    if (!is_ascii_text(edit.text) &&
        is_ascii_text(text.substr(edit.begin, edit.end - edit.begin))) {
      needs_unicode_ = true;
    }
  }
  const std::size_t invalid = json::find_invalid_utf8(text);
  if (invalid == text.size()) return;
  if (position_.empty()) position_ = editor.position(invalid);
  needs_unicode_ = needs_unicode_ || hides_old_path(text);
}

std::optional<Fault> CodePageCheck::fault() const {
  if (position_.empty() || !needs_unicode_) return std::nullopt;
  return code_page_fault(position_);
}

bool CodePageCheck::hides_old_path(std::string_view text) const {
  if (std::ranges::all_of(rules_.moves(), is_ascii_text, &match::Matcher::Move::from)) return false;
  for (std::size_t at = 0; at < text.size(); at = line_end(text, at) + 1) {
    const std::string_view line = text.substr(at, line_end(text, at) - at);
    if (json::find_invalid_utf8(line) == line.size()) continue;
    match::PathScan scan;
    match::PathScan::Item item;
    scan.reset(rules_, line);
    if (!scan.next(item) && json::may_hold_old_path(line, rules_)) return true;
  }
  return false;
}

}  // namespace paths_align::store::text
