#include "store/script/shell_quoting.h"

#include <algorithm>

#include "match/ascii.h"
#include "store/script/shell_words.h"

namespace paths_align::store::script {
namespace {

bool is_name_byte(char c) { return match::is_portable(c) || !match::is_ascii(c) || c == '/'; }

std::string in_single_quotes(std::string_view piece, Shell shell) {
  if (shell == Shell::fish) return text::escaped(piece, "\\'");
  return text::replaced(text::escaped(piece, shell == Shell::csh ? "!" : ""), "'", R"('"'"')");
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
      return text::holds_any(piece, "'}") ? '"' + inner + '"' : inner;
    }
    default:
      return shell_word(piece, shell);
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

void write_in_word(text::Editor& editor, const text::Value& word, const text::Found& found,
                   Shell shell) {
  editor.count(word, found);
  const std::string_view source = editor.text();
  // `limit` is where the next edit begins.
  std::size_t limit = word.file_end(word.text().size());
  const auto write = [&](const match::Edit& edit) {
    std::size_t end = word.file_end(edit.end);
    const std::size_t begin = edit.begin == edit.end ? end : word.file_begin(edit.begin);
    const char last = word.quote_at(edit.end - 1);
    const char first = edit.begin == edit.end ? last : word.quote_at(edit.begin);
    std::string piece = edit.text;
    if (first == '\0' && last == '\0' && !is_bare_word(piece)) {
      // New quotes take in the rest of the path, but no pattern or variable.
      const std::size_t rest = match::skip_while(source.substr(0, limit), end, is_name_byte);
      piece += source.substr(end, rest - end);
      end = rest;
    }
    editor.put(begin, end,
               in_quotes(piece, first, shell, source.substr(begin, end - begin)) +
                   change_of_quotes(first, last));
    limit = begin;
  };
  for (auto finding = found.findings.rbegin(); finding != found.findings.rend(); ++finding) {
    std::for_each(finding->tail.rbegin(), finding->tail.rend(), write);
    write(finding->head);
  }
}

}  // namespace paths_align::store::script
