#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace paths_align::store::text {

// A string as a file's own reader would see it, without quotes and escapes, which knows where each
// of its bytes stands in the file. Paths are sought in text(), and replaced in the file.
class Value {
 public:
  // These two add the next piece. `quote` is the format's own note of what surrounds it.
  void add(std::string_view file, std::size_t begin, std::size_t end, char quote = '\0');
  void add_escape(std::size_t begin, std::size_t end, std::string_view meaning, char quote = '\0');
  void clear();
  void remove_prefix(std::size_t size);
  // For a value that was read from the text() of another: the same, placed in that one's file.
  Value within(const Value& outer) const;

  const std::string& text() const { return text_; }
  // Where the byte at this offset of text() begins in the file, and where the byte before it ends.
  // Quotes between two bytes belong to neither.
  std::size_t file_begin(std::size_t offset) const;
  std::size_t file_end(std::size_t offset) const;
  char quote_at(std::size_t offset) const { return piece_at(offset).quote; }

 private:
  struct Piece {
    std::size_t offset;  // in text()
    std::size_t begin;
    std::size_t end;
    char quote;
    bool is_escape;
  };

  const Piece& piece_at(std::size_t offset) const;

  std::string text_;
  std::vector<Piece> pieces_;
};

// The text of `file` from `begin` to `end`, as it stands.
Value verbatim(std::string_view file, std::size_t begin, std::size_t end);

// `text` with `escape` put before each byte that is one of `special`.
std::string escaped(std::string_view text, std::string_view special, char escape = '\\');

bool holds_any(std::string_view text, std::string_view bytes);
bool is_ascii_text(std::string_view text);
// The offset of the line break that ends the line at `at`, or the text's size.
std::size_t line_end(std::string_view text, std::size_t at);
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace paths_align::store::text
