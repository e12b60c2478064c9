#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "match/escapes.h"
#include "match/path.h"
#include "match/unicode.h"

namespace paths_align::match {

// The one spelling in which paths are compared and rewritten: `/a/b`, `D:/a/b` or `\host/share/a`.
// It never ends in a separator, so `/` is empty and `D:\` is `D:`.
std::string neutral_form(const Path& path);

enum class Root : unsigned char { posix, drive, share };

constexpr Root root_of(std::string_view neutral) {
  if (neutral.empty() || neutral.front() == '/') return Root::posix;
  return neutral.front() == '\\' ? Root::share : Root::drive;
}

// A path on its way through the rules: a head in neutral form, which they have written, then the
// stored text that they have not reached. Offsets run through both. Where it ends is not known.
struct PathView {
  std::string_view head;
  std::string_view rest;
  bool windows_separators = false;  // in `rest`: any run of `\` and `/`
  Escapes escapes = Escapes::none;  // in `rest`

  // The bytes as they stand, from `offset` to the end of the head or of the rest.
  std::string_view bytes_at(std::size_t offset) const {
    if (offset < head.size()) return head.substr(offset);
    return rest.substr(std::min(offset - head.size(), rest.size()));
  }

  // The character at `offset`, with every separator read as `/`.
  CodePoint read(std::size_t offset) const {
    if (offset < head.size()) return code_point_at(head, offset);
    const std::size_t at = offset - head.size();
    if (at >= rest.size()) return {};
    const auto byte = static_cast<unsigned char>(rest[at]);
    if (byte > '/' && byte < 0x80 && byte != '\\') return {byte, 1};
    return read_special(at);
  }

 private:
  CodePoint read_special(std::size_t at) const;
};

}  // namespace paths_align::match
