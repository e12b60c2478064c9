#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace paths_align::store {

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

struct Encoding {
  std::size_t unit_size = 1;  // 1, 2 or 4 for UTF-8, UTF-16 or UTF-32
  bool big_endian = false;
  std::size_t bom_size = 0;

  // Looks at the first four bytes. Without a BOM, the NULs around JSON's first character tell.
  static Encoding detect(std::string_view bytes);

  bool is_supported() const { return unit_size == 1 || (unit_size == 2 && bom_size > 0); }

  // Returns `bytes` itself if it is UTF-8, else a view of `buffer` that kPadding follows.
  // What is invalid in `bytes` is invalid in the result too.
  std::string_view to_utf8(std::string_view bytes, std::string& buffer) const;
  // The same for one line of a log, less the BOM that joining files may have left there.
  std::string_view line_to_utf8(std::string_view line, std::string& buffer) const;
  // The reverse, for valid text in a supported encoding.
  void append(std::string& out, std::string_view utf8) const;
  // How many bytes append() would add.
  std::size_t saved_size(std::string_view utf8) const;
  // The offset just after the first line feed at or after `from`, or npos.
  std::size_t find_line_end(std::string_view bytes, std::size_t from) const;
  // The same for the last line that ends after `from`, but 0 if there is none.
  std::size_t find_last_line_end(std::string_view bytes, std::size_t from) const;

 private:
  char32_t unit_at(std::string_view bytes, std::size_t at) const;
};

// The offset of the first byte that is not strict UTF-8, or the text's size.
std::size_t find_invalid_utf8(std::string_view text);

// A whole file, or its start, as UTF-8 and less its BOM.
std::string_view text_of_file(std::string_view bytes, std::string& buffer);

}  // namespace paths_align::store
