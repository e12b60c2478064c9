#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "match/unicode.h"
#include "store/script/languages.h"

namespace paths_align::store::script {
namespace {

struct PythonString {
  std::size_t begin = 0;  // with its prefix and its quotes
  std::size_t end = 0;
  std::string prefix;  // in lower case
  char mark = '\0';
  std::size_t marks = 1;
  text::Value value;

  bool has(char letter) const { return prefix.find(letter) != std::string::npos; }
};

PythonString read_python_string(std::string_view source, std::size_t floor, std::size_t quote) {
  PythonString string{.begin = quote, .mark = source[quote]};
  while (string.begin > floor && quote - string.begin < 2 &&
         match::is_one_of(match::to_lower(source[string.begin - 1]), "rbfut")) {
    string.prefix += match::to_lower(source[--string.begin]);
  }
  if (string.begin > floor && match::is_alnum(source[string.begin - 1])) {  // `or"…"`, `if"…"`
    string.begin = quote;
    string.prefix.clear();
  }
  const std::string three(3, string.mark);
  string.marks = source.substr(quote).starts_with(three) ? 3 : 1;
  std::size_t at = quote + string.marks;
  while (at < source.size() && !source.substr(at).starts_with(three.substr(0, string.marks)) &&
         (string.marks == 3 || source[at] != '\n')) {
    const char c = source[at];
    const char next = match::byte_at(source, at + 1);
    if (c == '\\' && next == 'x' && string.prefix == "b" && match::hex_at(source, at + 2, 2) >= 0) {
      const auto byte = static_cast<char>(match::hex_at(source, at + 2, 2));
      string.value.add_escape(at, at + 4, {&byte, 1});
      at += 4;
    } else if (c == '\\' && !string.has('r')) {
      at = next == '\n' ? at + 2 : text::add_backslash_escape(string.value, source, at, "\\\"'");
    } else if (string.has('f') && match::is_one_of(c, "{}") && next == c) {
      string.value.add_escape(at, at + 2, {&c, 1});
      at += 2;
    } else {
      const std::size_t size = c == '\\' ? 2 : 1;
      string.value.add(source, at, at + size);
      at += size;
    }
  }
  string.end = std::min(at + string.marks, source.size());
  return string;
}

std::string python_escaped(std::string_view piece, const PythonString& string, bool ascii_only) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string out;
  for (std::size_t at = 0; at < piece.size();) {
    const match::CodePoint c = string.has('b')
                                   ? match::CodePoint{static_cast<unsigned char>(piece[at]), 1}
                                   : match::code_point_at(piece, at);
    if (c.value < ' ' || (c.value > 0x7F && (ascii_only || string.has('b')))) {
      const int digits = c.value <= 0xFF ? 2 : c.value <= 0xFFFF ? 4 : 8;
      out += digits == 2 ? "\\x" : digits == 4 ? "\\u" : "\\U";
      for (int digit = digits - 1; digit >= 0; --digit) out += kHex[(c.value >> (4 * digit)) & 0xF];
    } else {
      out += text::escaped(piece.substr(at, c.size), std::string{'\\', string.mark});
    }
    at += c.size;
  }
  return out;
}

void write_python_string(text::Editor& editor, const PythonString& string, bool ascii_only) {
  const text::Found found = editor.find(string.value);
  if (!found) return;
  const std::string result = text::replaced(found.result(string.value), "\r\n", "\n");
  const auto with_braces = [&](std::string_view piece) {
    return string.has('f') ? text::escaped(text::escaped(piece, "{", '{'), "}", '}')
                           : std::string(piece);
  };
  if (!string.has('r')) {
    return editor.write(string.value, found, [&](std::string_view piece) {
      return with_braces(python_escaped(piece, string, ascii_only));
    });
  }
  const bool needs_escapes = found.adds_any({&string.mark, 1}) ||
                             (result.ends_with('\\') && !string.value.text().ends_with('\\')) ||
                             ((ascii_only || string.has('b')) && !text::is_ascii_text(result));
  if (!needs_escapes) return editor.write(string.value, found, with_braces);
  if (string.has('f'))
    return editor.refuse(string.value, found, "a raw f-string cannot hold the new path");
  // A raw string has no escapes, so it becomes an ordinary one.
  editor.count(string.value, found);
  editor.put(string.begin, string.end,
             (string.has('b') ? "b" : "") +
                 (string.mark + python_escaped(result, string, ascii_only)) + string.mark);
}

bool declares_other_than_utf8(std::string_view source) {
  for (int number = 0; number < 2; ++number) {
    const std::string_view line = source.substr(0, source.find('\n'));
    if (is_coding_line(line)) return !text::holds_any(line.substr(line.find("coding")), "Uu");
    source.remove_prefix(std::min(line.size() + 1, source.size()));
  }
  return false;
}

}  // namespace

bool is_coding_line(std::string_view line) {
  return match::byte_at(line, match::skip_while(line, 0, text::is_blank)) == '#' &&
         (line.find("coding:") != std::string_view::npos ||
          line.find("coding=") != std::string_view::npos);
}

void edit_python(text::Editor& editor, std::size_t begin, std::size_t end) {
  const std::string_view source = editor.text().substr(0, end);
  const bool ascii_only = declares_other_than_utf8(source);
  for (std::size_t at = source.find_first_of("#\"'", begin); at < end;
       at = source.find_first_of("#\"'", begin)) {
    if (source[at] == '#') {
      begin = text::line_end(source, at);
      editor.edit_plain(at, begin);
    } else {
      const PythonString string = read_python_string(source, begin, at);
      write_python_string(editor, string, ascii_only);
      begin = string.end;
    }
  }
}

}  // namespace paths_align::store::script
