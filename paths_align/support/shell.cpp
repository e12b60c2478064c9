#include "support/shell.h"

#include <algorithm>
#include <string_view>

#include "match/ascii.h"
#include "support/text.h"

namespace paths_align {
namespace {

bool needs_no_quotes(std::string_view word, std::string_view punctuation) {
  return !word.empty() && std::all_of(word.begin(), word.end(), [&](char c) {
    return match::is_portable(c) || match::is_one_of(c, punctuation);
  });
}

// A terminal cannot show some characters, so printf makes them.
std::string through_printf(std::string_view word) {
  std::string quoted = "\"$(printf '";
  for (const char c : word) {
    const auto byte = static_cast<unsigned char>(c);
    const auto digit = [byte](int shift) { return static_cast<char>('0' + ((byte >> shift) & 7)); };
    if (match::is_alnum(c) || match::is_one_of(c, "/ ._")) {
      quoted += c;
    } else {
      quoted += {'\\', digit(6), digit(3), digit(0)};
    }
  }
  return quoted + "')\"";
}

std::string posix_word(std::string_view word) {
  if (needs_no_quotes(word, "/:,+@")) return std::string(word);
  if (printable(word) != word) return through_printf(word);
  std::string quoted = "'";
  for (std::size_t at = 0; at < word.size(); ++at) {
    // Even inside quotes, csh reads `!`, and fish a backslash before another or before a quote.
    const char c = word[at];
    const bool escapes_in_fish =
        c == '\\' && (at + 1 == word.size() || match::is_one_of(word[at + 1], "\\'!"));
    quoted += c == '\'' || c == '!' || escapes_in_fish ? std::string{'\'', '\\', c, '\''}
                                                       : std::string(1, c);
  }
  return quoted + '\'';
}

// PowerShell takes U+2018 to U+201B for single quotes, and U+201C to U+201E for double ones.
bool has_quote_mark_at(std::string_view word, std::size_t at, int first, int last) {
  const int low = static_cast<unsigned char>(match::byte_at(word, at + 2));
  return word.substr(at, 2) == "\xE2\x80" && low >= first && low <= last;
}

std::string windows_word(std::string_view word) {
  if (needs_no_quotes(word, "/:\\")) return std::string(word);
  std::string literal = "'";
  bool expands = false;
  for (std::size_t at = 0; at < word.size(); ++at) {
    expands |= match::is_one_of(word[at], "$`%\"") || has_quote_mark_at(word, at, 0x9C, 0x9E);
    if (word[at] == '\'') literal += '\'';
    if (has_quote_mark_at(word, at, 0x98, 0x9B)) literal += word.substr(at, 3);
    literal += word[at];
  }
  if (expands) return literal + '\'';
  // Backslashes before the closing quote would escape it.
  const std::size_t backslashes = word.size() - (word.find_last_not_of('\\') + 1);
  return std::string(1, '"').append(word).append(backslashes, '\\') + '"';
}

}  // namespace

std::string command_line(const std::vector<std::string>& words, bool windows) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += windows ? windows_word(word) : posix_word(word);
  }
  return line;
}

}  // namespace paths_align
