// The part of the Editor that reads text with no syntax of its own, a line at a time.
#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "match/path.h"
#include "store/text/editor.h"
#include "support/text.h"

namespace paths_align::store::text {
namespace {

// Of the first line of `text`, if each old path in it grew as this one does. A line that is too
// long already must be meant for a compiler with other settings.
bool overruns(std::string_view text, const match::Edit& edit, std::size_t last_column) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const bool is_comment = match::byte_at(line, line.find_first_not_of(' ')) == '!' ||
                          (last_column == 72 && match::is_one_of(match::byte_at(line, 0), "cC*"));
  if (is_comment || line.size() > last_column || edit.end > line.size()) return false;
  return replaced(line, line.substr(edit.begin, edit.end - edit.begin), edit.text).size() >
         last_column;
}

}  // namespace

void Editor::edit_plain(std::size_t begin, std::size_t end, Trust trust) {
  const std::string_view text = text_.substr(0, end);
  while (begin < end) {
    // Only the lines in which the filter sees something are looked at.
    const bool can_skip = rules_ != nullptr && policy_.use_filter;
    const std::size_t candidate = can_skip ? rules_->filter().find(text, begin) : begin;
    if (candidate >= end) return;
    begin += text.substr(begin, candidate - begin).rfind('\n') + 1;
    const std::string_view line = text.substr(0, text.find('\n', candidate)).substr(begin);
    const std::string_view shown = line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
    rules_ == nullptr ? list_plain(shown) : edit_line(shown, begin, trust);
    begin += line.size() + 1;
  }
}

void Editor::edit_line(std::string_view line, std::size_t begin, Trust trust) {
  const auto has = [line](std::string_view part) { return line.find(part) != line.npos; };
  if (has("\\/") || (are_paths_often_escaped_ && (has("\\") || has("&amp;")))) {
    const Value value = decoded(text_, begin, begin + line.size(), {Backslash::wide});
    const auto has_literally = [&](const auto& move) {
      return move.from.find("&amp;") != std::string::npos;
    };
    if (value.text() != line && std::ranges::none_of(rules_->moves(), has_literally))
      return edit_escaped_line(value, begin, trust);
  }
  const auto take = [&](const match::Finding& finding) {
    note(line, finding, begin, {});
    if (!finding.replaces()) return;
    for_each_edit(finding,
                  [&](const auto& edit) { put(begin + edit.begin, begin + edit.end, edit.text); });
  };
  finder_.reset(*rules_, line);
  for (auto more = finder_.next(); !more.empty(); more = finder_.next()) {
    for (const match::Finding& finding : more) {
      const bool replaces = accepts(finding);
      if (const auto why = why_length_is_fixed(finding, begin, trust); !why.empty()) {
        leave(ProblemKind::unwritable, line, finding, begin, why);
      } else if (!replaces || trust == Trust::history || is_portable_path(finding.head.text)) {
        take(finding);
      } else if (match::Finding fitted = finding; fit(line, begin, fitted, trust)) {
        take(fitted);
      }
    }
  }
}

// Whoever wrote `\/home\/jos\xe9` has escapes of which only these are known. So the names that both
// paths begin with stay as they are stored.
void Editor::edit_escaped_line(const Value& line, std::size_t begin, Trust trust) {
  for (match::Finding& finding : find(line).findings) {
    match::Edit& head = finding.head;
    const auto stored = [&] {
      return text_.substr(0, line.file_end(head.end)).substr(line.file_begin(head.begin));
    };
    const std::string_view old_path =
        std::string_view(line.text()).substr(0, head.end).substr(head.begin);
    const bool escapes_slashes = stored().find("\\/") != std::string_view::npos;
    const bool has_codes = replaced(stored(), "\\/", "/") != old_path;
    if (escapes_slashes || has_codes) prefer_slashes(line.text(), finding);
    if (has_codes) {
      const auto same = static_cast<std::size_t>(std::ranges::mismatch(old_path, head.text).in1 -
                                                 old_path.begin());
      const std::size_t kept = old_path.substr(0, same).rfind('/');
      if (kept != std::string_view::npos)
        head = {head.begin + kept, head.end, head.text.substr(kept)};
    }
    const bool has_drive = match::byte_at(head.text, 1) == ':';
    if (const auto why = why_length_is_fixed(finding, begin, trust); !why.empty()) {
      leave(ProblemKind::unwritable, line.text(), finding, begin, why);
    } else if (has_codes && !is_portable_path(head.text.substr(has_drive ? 2 : 0))) {
      leave(ProblemKind::unwritable, line.text(), finding, begin,
            "it has escapes of an unknown kind");
    } else if (fit(line.text(), begin, finding, trust)) {
      write(line, {{finding}, {}},
            [&](std::string_view piece) { return escaped(piece, escapes_slashes ? "/" : ""); });
    }
  }
}

// A log's `12:/old/a.c` is more likely a line number, so there it is only a near miss.
std::string_view Editor::why_length_is_fixed(const match::Finding& finding, std::size_t begin,
                                             Trust trust) {
  const match::Edit& head = finding.head;
  if (trust == Trust::history) return {};
  if (finding.near_miss == match::NearMiss::counted ||
      (finding.replaces() && counted_lines_.covers(begin + head.begin, begin + head.end)))
    return match::explain(match::NearMiss::counted);
  if (last_column_ != 0 && finding.replaces() && overruns(text_.substr(begin), head, last_column_))
    return "its line would grow past the last column that a compiler reads";
  const bool shifts_columns = finding.replaces() && head.text.size() != head.end - head.begin &&
                              counted_lines_.is_in_fixed_column(begin + head.end);
  return shifts_columns ? "it stands in a column of fixed width, and the next would shift" : "";
}

bool Editor::fit(std::string_view line, std::size_t begin, match::Finding& finding, Trust trust) {
  const std::string_view earlier = text_.substr(0, begin);
  const bool is_continued = earlier.ends_with("\\\n") || earlier.ends_with("\\\r\n") ||
                            (begin > 0 && !earlier.ends_with('\n')) ||
                            (trust == Trust::unknown && is_under_command(earlier, line));
  const std::size_t start = finding.path_begin();
  const std::string_view name =
      label_before(line, start - (match::is_quote(match::byte_at(line, start - 1)) ? 1 : 0));
  // After `D=/old`, an `rm -r $D` shows that a shell reads the file.
  if (trust == Trust::unknown && expands(name)) trust = Trust::none;
  if (fit_into_line(line, finding, trust, is_continued)) return true;
  if (trust == Trust::prose) {
    leave(ProblemKind::unsafe_command, line, finding, begin, kMayBeCommand);
  } else {
    leave(ProblemKind::unwritable, line, finding, begin, kMayBeMisread);
  }
  return false;
}

bool Editor::expands(std::string_view name) {
  if (!expanded_) expanded_ = names_after_dollar(text_);
  return expanded_->contains(name) || puts_into_command(name);
}

bool Editor::puts_into_command(std::string_view name) {
  // A dialogue quotes commands that have nothing to do with its own keys.
  if (policy_.is_history || are_new_paths_portable_) return false;
  if (!in_commands_) in_commands_ = names_in_commands(text_);
  return in_commands_->contains(name);
}

// In running text nothing says where a path ends. So only these count as values: a whole line, what
// follows the `=` or `: ` of a setting, and a quotation.
void Editor::list_plain(std::string_view line) const {
  const auto offer = [this](std::string_view value) {
    value.remove_prefix(match::skip_while(value, 0, is_blank));
    while (!value.empty() && is_blank(value.back())) value.remove_suffix(1);
    const bool is_comment = value.starts_with("//") || value.starts_with("/*");
    if (is_comment || !match::begins_like_path(value)) return false;
    (*visit_)(value);
    return true;
  };
  if (offer(line)) return;
  const std::size_t sign = std::min(line.find('='), line.find(": "));
  if (sign != std::string_view::npos && offer(line.substr(sign + 1))) return;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!match::is_quote(line[at]) || !match::begins_like_path(line.substr(at + 1))) continue;
    const std::size_t close = line.find(line[at], at + 1);
    if (close == std::string_view::npos) return;
    offer(line.substr(at + 1, close - at - 1));
    at = close;
  }
}

}  // namespace paths_align::store::text
