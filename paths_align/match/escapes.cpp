#include "match/escapes.h"

#include "match/ascii.h"

namespace paths_align::match {
namespace {

constexpr std::string_view kSpecialInShell = " !\"#$&'()*;<>?[]^`{|}";
// Some tools escape these too, although no shell needs it in mid-word.
constexpr std::string_view kEscapedByHabit = "%+,:=@~";
constexpr std::string_view kSpecialInLink = "\"#%()<>?\\";

bool needs_percent(char c, Escapes escapes) {
  if (escapes == Escapes::link) return is_ascii(c) && (c <= ' ' || is_one_of(c, kSpecialInLink));
  return uses_percent(escapes) && !is_portable(c) && c != '~' &&
         (c != ':' || escapes == Escapes::all);
}

}  // namespace

int percent_escape_at(std::string_view text, std::size_t at) {
  return byte_at(text, at) == '%' ? hex_at(text, at + 1, 2) : -1;
}

std::string percent_decoded(std::string_view text) {
  if (text.find('%') == std::string_view::npos) return std::string(text);
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const int value = percent_escape_at(text, at);
    out += value < 0 ? text[at] : static_cast<char>(value);
    if (value >= 0) at += 2;
  }
  return out;
}

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string out;
  for (const char c : text) {
    if (is_portable(c) || is_one_of(c, kept)) {
      out += c;
    } else {
      append_hex(out, "%", static_cast<unsigned char>(c), 2, HexCase::upper);
    }
  }
  return out;
}

std::size_t shell_escape_at(std::string_view text, std::size_t at) {
  constexpr std::size_t kMostBackslashes = 8;
  const std::size_t end = skip_all(text.substr(0, at + kMostBackslashes), at, '\\');
  const char c = byte_at(text, end);
  return is_one_of(c, kSpecialInShell) || is_one_of(c, kEscapedByHabit) ? end - at : 0;
}

void append_escaped(std::string& out, char byte, Escapes escapes, std::size_t backslashes) {
  if (needs_percent(byte, escapes))
    return append_hex(out, "%", static_cast<unsigned char>(byte), 2, HexCase::upper);
  if (escapes == Escapes::shell && (byte == '\\' || is_one_of(byte, kSpecialInShell))) {
    out.append(backslashes, '\\');
  }
  if (escapes == Escapes::glob && is_one_of(byte, "*?[]\\")) out += '\\';
  out += byte;
}

}  // namespace paths_align::match
