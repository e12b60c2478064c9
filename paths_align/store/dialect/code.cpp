// Source code, read only as far as its strings and comments. Where that goes astray, as after a
// regular expression with a quote in it, a path is in no string of its own, and so is written only
// like for like.
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "match/ascii.h"
#include "match/unicode.h"
#include "store/dialect/dialect.h"
#include "store/script/languages.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::store::dialect {
namespace {

using match::byte_at;
using match::is_one_of;
using text::Backslash;
using text::Trust;

struct Literal {
  std::size_t begin = 0;  // with its prefix and its quotes
  std::size_t inside = 0;
  std::size_t inside_end = 0;
  std::size_t end = 0;
  std::string prefix;  // in lower case
  std::string close;
  text::Escapes escapes;
  bool is_closed = false;
};

bool declares_code_page(std::string_view source) {
  for (int number = 0; number < 2; ++number) {
    const std::string_view line = take_until(source, '\n');
    if (is_coding_line(line)) return !text::holds_any(line.substr(line.find("coding")), "Uu");
  }
  return false;
}

// The signs that mean something if the string is a format, as in `printf("…")` and `"…%s" % a`.
std::string format_signs(std::string_view source, const Literal& literal, std::string_view text) {
  constexpr std::size_t kReach = 48;
  std::string_view call = source.substr(0, literal.begin);
  call.remove_prefix(call.size() - std::min(call.size(), kReach));
  call.remove_prefix(call.find_last_of("\"'\n") + 1);
  const auto has = [call](std::string_view word) { return call.find(word) != call.npos; };
  std::string signs;
  if (text::holds_any(text, "%") || has("rintf") || has("ormat")) signs += '%';
  if ((text::holds_any(text, "{") || has("!(") || has("ormat")) &&
      !text::holds_any(literal.escapes.doubled, "{")) {
    signs += "{}";
  }
  return signs;
}

class CodeReader {
 public:
  CodeReader(text::Editor& editor, std::size_t end, const Dialect& dialect)
      : editor_(editor),
        source_(editor.text().substr(0, end)),
        dialect_(dialect),
        comments_(split(dialect.comments, ' ')),
        is_ascii_only_(dialect.has_coding_line && declares_code_page(source_)) {
    const auto stop_at = [this](char c) { stops_.at(static_cast<unsigned char>(c)) = true; };
    stop_at('\\');
    for (const std::string_view mark : comments_) stop_at(mark.front());
    for (const Quote& quote : dialect.quotes) stop_at(quote.open.front());
  }

  void edit(std::size_t at) {
    const auto goes_on = [this](char c) { return !stops_[static_cast<unsigned char>(c)]; };
    for (code_ = at; (at = match::skip_while(source_, at, goes_on)) < source_.size();) {
      if (source_[at] == '\\') {
        at += 2;
      } else if (const std::size_t end = comment_end(at); end > at) {
        edit_code_up_to(at);
        editor_.edit_plain(at, end, Trust::comment);
        at = code_ = end;
      } else if (const std::optional<Literal> literal = literal_at(at)) {
        at = literal->end;
        if (!literal->is_closed) continue;
        edit_code_up_to(literal->begin);
        edit_literal(*literal);
        code_ = at;
      } else {
        ++at;
      }
    }
    edit_code_up_to(source_.size());
  }

 private:
  void edit_code_up_to(std::size_t end) {
    if (!editor_.is_listing()) editor_.edit_plain(code_, end, Trust::code);
  }

  // `at` itself if no comment begins there. `http://a` and `$#a` have none.
  std::size_t comment_end(std::size_t at) const {
    const auto mark = std::ranges::find_if(
        comments_, [&](std::string_view each) { return source_.substr(at).starts_with(each); });
    if (mark == comments_.end() || (at > 0 && !is_one_of(source_[at - 1], " \t\r\n;,({")))
      return at;
    if (*mark != "/*") return text::line_end(source_, at);
    return std::min(source_.find("*/", at + 2), source_.size());
  }

  std::optional<Literal> literal_at(std::size_t at) const {
    for (const Quote& quote : dialect_.quotes) {
      if (quote.open.front() != source_[at]) continue;
      if (std::optional<Literal> literal = opened(quote, at)) {
        find_end(*literal, quote);
        take_prefix(*literal);
        return literal;
      }
    }
    return std::nullopt;
  }

  std::optional<Literal> opened(const Quote& quote, std::size_t at) const {
    constexpr std::size_t kLongestTag = 16;
    Literal literal{.begin = at, .escapes = quote.escapes};
    std::string_view tag;
    for (const char c : quote.open) {
      if (c == '*') {
        tag = source_.substr(at, kLongestTag);
        tag = tag.substr(0, tag.find_first_not_of(quote.tag));
        at += tag.size();
      } else if (byte_at(source_, at++) != c) {
        return std::nullopt;
      }
    }
    if (quote.is_character && byte_at(source_, at) != '\\' &&
        byte_at(source_, at + match::code_point_at(source_, at).size) != '\'') {
      return std::nullopt;
    }
    literal.inside = at;
    literal.close = replaced(quote.close, "*", tag);
    return literal;
  }

  void find_end(Literal& literal, const Quote& quote) const {
    const char mark = literal.close.front();
    std::size_t at = literal.inside;
    for (; at < source_.size() && (quote.spans_lines || source_[at] != '\n'); ++at) {
      if (source_[at] == '\\' && quote.escapes.backslash != Backslash::none) {
        at += source_.substr(at + 1).starts_with("\r\n") ? 2 : 1;
      } else if (source_[at] != mark) {
        continue;
      } else if (is_one_of(mark, quote.escapes.doubled) && byte_at(source_, at + 1) == mark) {
        ++at;
      } else if (source_.substr(at).starts_with(literal.close)) {
        literal.is_closed = true;
        break;
      }
    }
    literal.inside_end = at;
    literal.end = at + (literal.is_closed ? literal.close.size() : 0);
  }

  void take_prefix(Literal& literal) const {
    std::size_t begin = literal.begin;
    std::string prefix;
    while (begin > code_ && prefix.size() < 2 &&
           is_one_of(match::to_lower(source_[begin - 1]), dialect_.prefixes)) {
      prefix += match::to_lower(source_[--begin]);
    }
    text::Escapes& escapes = literal.escapes;
    if (is_ascii_only_) escapes.wide = text::Wide::utf32;
    if (begin > code_ && match::is_alnum(source_[begin - 1])) return;  // `or"…"`, `if"…"`
    literal.begin = begin;
    literal.prefix = prefix;
    if (text::holds_any(prefix, "b")) escapes.wide = text::Wide::bytes;
    if (text::holds_any(prefix, "r")) escapes = {.wide = escapes.wide};
    if (text::holds_any(prefix, "ft$")) escapes.doubled = escapes.doubled.empty() ? "{}" : "\"{}";
  }

  void edit_literal(const Literal& literal) {
    const std::string_view stored = source_.substr(0, literal.inside_end).substr(literal.inside);
    if (!editor_.may_matter(stored) && !text::holds_any(stored, "\\")) return;
    const text::Value value =
        text::decoded(source_, literal.inside, literal.inside_end, literal.escapes);
    const std::uint64_t mentions = editor_.mentions();
    text::Matches found = editor_.find(value);
    // `"C:\temp"` holds a tab to its reader, and a path to its author.
    if (editor_.mentions() == mentions && value.text() != stored && !editor_.is_listing())
      return editor_.edit_plain(literal.inside, literal.inside_end, Trust::code);
    if (!found) return;

    editor_.keep_fitting(value, found, use_of(literal));
    editor_.keep_without(
        value, found,
        format_signs(source_, literal, value.text()).append(literal.escapes.forbidden));
    if (found && needs_escapes(literal, value, found)) return make_ordinary(literal, value, found);
    editor_.write(value, found, literal.escapes);
  }

  text::Use use_of(const Literal& literal) const {
    const char sign =
        byte_at(source_, source_.substr(0, literal.begin).find_last_not_of(" \t\r\n"));
    const bool is_item = is_one_of(sign, "[{,");
    if (!is_item && is_read_by_shell(literal)) return text::Use::command;
    return text::use_of(text::label_before(source_, literal.begin), {}, is_item, text::Use::value);
  }

  // `run("…", shell=True)`, or `D = Path("…")` in a file that has `rm -r {D}`.
  bool is_read_by_shell(const Literal& literal) const {
    constexpr std::size_t kNear = 128;
    std::string_view before =
        source_.substr(0, literal.begin).substr(literal.begin - std::min(literal.begin, kNear));
    before.remove_prefix(before.find_last_of(";\n") + 1);
    const std::size_t sign = std::min(before.rfind('='), before.rfind("<-"));
    std::string_view after = source_.substr(literal.inside_end, kNear);
    after = after.substr(0, after.find(')'));
    return contains(after, "shell=True") || contains(after, "shell: true") ||
           editor_.puts_into_command(text::label_before(before, std::min(sign, before.size())));
  }

  static bool needs_escapes(const Literal& literal, const text::Value& value,
                            const text::Matches& found) {
    const text::Escapes& escapes = literal.escapes;
    if (escapes.backslash != Backslash::none || is_one_of(literal.close.front(), escapes.doubled))
      return false;
    const std::string result = found.result(value);
    return (result + literal.close).find(literal.close) < result.size() ||
           (result.ends_with('\\') && text::holds_any(literal.prefix, "r")) ||
           (escapes.wide != text::Wide::as_given && !text::is_ascii_text(result));
  }

  // A raw string has no escapes, so it becomes an ordinary one.
  void make_ordinary(const Literal& literal, const text::Value& value, const text::Matches& found) {
    const std::string_view mark = literal.close.front() == '\'' ? "'" : "\"";
    const auto ordinary = std::ranges::find(dialect_.quotes, mark, &Quote::open);
    if (ordinary == dialect_.quotes.end() || !literal.escapes.doubled.empty() ||
        text::holds_any(value.text(), "\r\n")) {
      return editor_.refuse(value, found, "this raw string cannot hold the new path");
    }
    text::Escapes escapes = ordinary->escapes;
    escapes.wide = literal.escapes.wide;
    std::string written = text::holds_any(literal.prefix, "b") ? "b" : "";
    written.append(mark).append(text::encoded(found.result(value), escapes)).append(mark);
    editor_.count(value, found);
    editor_.put(literal.begin, literal.end, std::move(written));
  }

  text::Editor& editor_;
  std::string_view source_;
  const Dialect& dialect_;
  std::vector<std::string_view> comments_;
  bool is_ascii_only_;
  std::array<bool, 256> stops_{};  // the bytes that may begin a string or a comment
  std::size_t code_ = 0;           // where the text begins that has yet to be edited
};

}  // namespace

bool is_coding_line(std::string_view line) {
  return byte_at(line, match::skip_while(line, 0, text::is_blank)) == '#' &&
         (line.find("coding:") != std::string_view::npos ||
          line.find("coding=") != std::string_view::npos);
}

void edit_code(text::Editor& editor, std::size_t begin, std::size_t end, const Dialect& dialect) {
  CodeReader(editor, end, dialect).edit(begin);
}

void edit_cell_line(text::Editor& editor, const Dialect* language) {
  const std::string_view line = editor.text();
  const std::size_t first = match::skip_while(line, 0, text::is_blank);
  const char sign = byte_at(line, first);
  // IPython fills in `$name` and `{name}` before a shell sees the line.
  if (sign == '!' && !editor.paths_hold_any("${}")) {
    script::edit_shell(editor, first + 1, line.size(), script::Shell::any);
  } else if (language == nullptr || is_one_of(sign, "!%")) {
    editor.edit_plain(0, line.size(), Trust::none);
  } else {
    edit_code(editor, 0, line.size(), *language);
  }
}

}  // namespace paths_align::store::dialect
