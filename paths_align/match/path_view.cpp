#include "match/path_view.h"

#include <algorithm>
#include <array>

#include "match/ascii.h"

namespace paths_align::match {
namespace {

CodePoint read_percent_encoded(std::string_view text, std::size_t at) {
  std::array<char, 4> bytes{};
  std::size_t count = 0;
  while (count < bytes.size()) {
    const int value = percent_escape_at(text, at + 3 * count);
    if (value < 0) break;
    bytes[count++] = static_cast<char>(value);
  }
  if (count == 0) return code_point_at(text, at);
  const CodePoint decoded = code_point_at({bytes.data(), count}, 0);
  return {decoded.value, 3 * decoded.size};
}

}  // namespace

std::string neutral_form(const Path& path) {
  std::string text = path.text().substr(path.is_share() ? 1 : 0);
  if (path.is_windows()) std::replace(text.begin() + 1, text.end(), '\\', '/');
  if (text.back() == '/') text.pop_back();
  return text;
}

CodePoint PathView::read_special(std::size_t at) const {
  if (escapes == Escapes::shell && rest[at] == '\\') {
    const std::size_t size = shell_escape_at(rest, at);
    if (size > 0) return {static_cast<unsigned char>(rest[at + size]), size + 1};
  }
  if (windows_separators && is_separator(rest[at])) {
    return {'/', skip_while(rest, at, is_separator) - at};
  }
  CodePoint c = uses_percent(escapes) ? read_percent_encoded(rest, at) : code_point_at(rest, at);
  if (windows_separators && c.value == '\\') c.value = '/';
  return c;
}

}  // namespace paths_align::match
