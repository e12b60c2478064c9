#include "store/script/shell_quoting.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "match/ascii.h"
#include "match/escapes.h"
#include "store/script/shell_words.h"
#include "support/text.h"

namespace paths_align::store::script {
namespace {

bool is_name_byte(char c) { return match::is_portable(c) || !match::is_ascii(c) || c == '/'; }

std::string in_single_quotes(std::string_view piece, Shell shell) {
  if (shell == Shell::fish) return text::escaped(piece, "\\'");
  return replaced(text::escaped(piece, shell == Shell::csh ? "!" : ""), "'", R"('"'"')");
}

// `keeps_lone_backslashes` is for a Windows path that was stored as `"C:\old"`.
std::string in_double_quotes(std::string_view piece, Shell shell, bool keeps_lone_backslashes) {
  std::string out;
  for (std::size_t at = 0; at < piece.size(); ++at) {
    const char c = piece[at];
    const bool is_harmless =
        c == '\\' && keeps_lone_backslashes && is_name_byte(match::byte_at(piece, at + 1));
    if (!match::is_one_of(c, shell == Shell::fish ? "$\"\\" : "$\"\\`") || is_harmless) {
      out += c == '!' && shell == Shell::csh ? "\\!" : std::string(1, c);
    } else if (shell == Shell::csh || shell == Shell::sh_in_python) {
      out += std::string("\"'") + c + "'\"";  // there are no escapes between these quotes
    } else {
      out += {'\\', c};
    }
  }
  return out;
}

std::string in_quotes(std::string_view piece, char quote, Shell shell, std::string_view stored) {
  const bool had_lone_backslashes =
      text::holds_any(stored, "\\") && stored.find("\\\\", 1) == std::string_view::npos;
  switch (quote) {
    case '\'':
      return in_single_quotes(piece, shell);
    case '"':
      return in_double_quotes(piece, shell, had_lone_backslashes);
    case kDollarQuote:
      return text::escaped(piece, "\\'");
    case kQuotedDefault: {
      const std::string inner = in_double_quotes(piece, shell, had_lone_backslashes);
      return text::holds_any(piece, "'}*?[") ? '"' + inner + '"' : inner;
    }
    default:  // a path that was stored with escapes keeps that style
      return match::shell_escape_at(stored, stored.find('\\')) == 1 && shell != Shell::windows
                 ? text::escaped(piece, text::kShellSigns)
                 : shell_word(piece, shell);
  }
}

// A stored path may begin in one kind of quotes and end in another.
std::string change_of_quotes(char from, char to) {
  const auto mark = [](char quote) { return quote == kQuotedDefault ? '\0' : quote; };
  if (mark(from) == mark(to)) return {};
  std::string out;
  if (mark(from) != '\0') out += from == kDollarQuote ? '\'' : from;
  if (mark(to) != '\0') out += to == kDollarQuote ? "$'" : std::string(1, to);
  return out;
}

// The edits of one path, joined where only names lie between them, so that one pair of quotes does.
std::vector<match::Edit> joined_edits(const text::Value& word, const match::Finding& finding) {
  std::vector<match::Edit> edits{finding.head};
  for (const match::Edit& edit : finding.tail) {
    match::Edit& last = edits.back();
    const auto names = std::string_view(word.text()).substr(last.end, edit.begin - last.end);
    if (!std::ranges::all_of(names, is_name_byte)) {
      edits.push_back(edit);
      continue;
    }
    last.text.append(names).append(edit.text);
    last.end = edit.end;
  }
  return edits;
}

}  // namespace

bool is_bare_word(std::string_view word) {
  return std::ranges::all_of(
      word, [](char c) { return is_name_byte(c) || match::is_one_of(c, ":+@%=,"); });
}

std::string shell_word(std::string_view word, Shell shell) {
  if (is_bare_word(word)) return std::string(word);
  if (!text::holds_any(word, "$\"\\`!")) return '"' + std::string(word) + '"';
  return '\'' + in_single_quotes(word, shell) + '\'';
}

bool fits_in_python_string(std::string_view word) {
  return !text::holds_any(word, "\\") && word.find("'''") == std::string_view::npos;
}

bool is_windows_path(std::string_view text) {
  if (text.starts_with("//") ||
      (match::is_letter(match::byte_at(text, 0)) && match::byte_at(text, 1) == ':'))
    return true;
  const std::size_t separator = text.find_first_of("/\\");
  return match::byte_at(text, separator) == '\\' && match::byte_at(text, separator + 1) != '/';
}

match::Finding written_in_word(std::string_view code, const text::Value& word,
                               const match::Finding& finding, std::size_t limit, Shell shell) {
  std::vector<match::Edit> edits = joined_edits(word, finding);
  limit = word.file_end(limit);
  for (std::size_t i = edits.size(); i-- > 0;) {
    match::Edit& edit = edits[i];
    std::size_t end = word.file_end(edit.end);
    const std::size_t begin = edit.begin == edit.end ? end : word.file_begin(edit.begin);
    const char last = word.quote_at(edit.end - 1);
    const char first = edit.begin == edit.end ? last : word.quote_at(edit.begin);
    if (first == '\0' && last == '\0' && !is_bare_word(edit.text)) {
      // New quotes take in the rest of the path, but no pattern or variable.
      const std::size_t rest = match::skip_while(code.substr(0, limit), end, is_name_byte);
      edit.text += code.substr(end, rest - end);
      end = rest;
    }
    edit = {begin, end,
            in_quotes(edit.text, first, shell, code.substr(begin, end - begin)) +
                change_of_quotes(first, last)};
    limit = begin;
  }
  match::Finding written = finding;
  written.head = std::move(edits.front());
  written.tail.assign(edits.begin() + 1, edits.end());
  return written;
}

// Only double quotes around a whole argument mean the same to all three. To PowerShell a quoted
// program is a mere string, and which shell will run the command is not known.
std::optional<match::Finding> written_for_windows(const text::Value& word, match::Finding finding,
                                                  std::size_t limit, bool is_program) {
  const std::size_t begin = finding.path_begin();
  const std::size_t end = std::max(
      finding.end(),
      std::min(std::string_view(word.text()).substr(0, limit).find_first_of(";,", finding.head.end),
               limit));
  const char quote = word.quote_at(begin);
  const bool is_plain = std::ranges::all_of(
      finding.head.text, [](char c) { return is_name_byte(c) || match::is_one_of(c, "\\:+@~#"); });
  if (!is_plain && text::holds_any(finding.head.text, quote == '\'' ? "'" : "\"$`%")) return {};
  if (is_plain || quote != '\0') {
    if (word.quote_at(finding.head.begin) != word.quote_at(finding.head.end - 1)) return {};
    for_each_edit(finding, [&](match::Edit& edit) {
      edit.begin = word.file_begin(edit.begin);
      edit.end = word.file_end(edit.end);
    });
    return finding;
  }
  std::string path;
  match::append_edited(path, word.text(), begin, end, {&finding, 1});
  const match::Edit whole{word.file_begin(begin), word.file_end(end), '"' + path + '"'};
  // A backslash would escape the closing quote, and quotes in the path would end it.
  if (is_program || path.ends_with('\\') || whole.end - whole.begin != end - begin) return {};
  return match::Finding{whole};
}

}  // namespace paths_align::store::script
