#include "store/binary/binary_store.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "match/ascii.h"
#include "match/byte_search.h"
#include "match/finder.h"
#include "store/encoding.h"
#include "store/pieces.h"

namespace paths_align::store::binary {
namespace {

using match::byte_at;
using match::to_lower;

constexpr Encoding kUtf16{.unit_size = 2};
constexpr std::size_t kReach = kPieceOverlap / 2;  // of a path, either side of its last separator

bool is_printable(char c) { return static_cast<unsigned char>(c) >= ' ' && c != '\x7F'; }

// The rules' own filter stops at every NUL, so this one looks for the last name of each old path
// after a separator, and asks the rules about the text around it.
class Search {
 public:
  explicit Search(const match::Matcher& rules) : rules_(rules) {
    for (const match::Matcher::NeutralRule& move : rules.moves()) {
      const std::size_t slash = move.from.rfind('/');
      Name& name = names_.emplace_back();
      if (slash != std::string::npos) name.narrow = move.from.substr(slash + 1);
      kUtf16.append(name.wide, name.narrow);
      std::ranges::transform(name.narrow, name.narrow.begin(), to_lower);
      std::ranges::transform(name.wide, name.wide.begin(), to_lower);
      if (name.narrow.empty()) {
        first_bytes_.fill(true);  // a bare drive
        continue;
      }
      for (const char c : {name.narrow.front(), name.wide.front()}) {
        first_bytes_.at(static_cast<unsigned char>(c)) = true;
        first_bytes_.at(static_cast<unsigned char>(match::to_upper(c))) = true;
      }
    }
  }

  bool operator()(std::string_view piece, bool is_first, bool is_last) {
    const std::size_t end = piece.size() - (is_last ? 0 : kReach);
    const auto is_hit = [&](std::size_t at) {
      const char first = byte_at(piece, at + (byte_at(piece, at + 1) == '\0' ? 2 : 1));
      return first_bytes_[static_cast<unsigned char>(first)] && is_in_old_path(piece, at);
    };
    return match::ByteSearch<0, '/', '\\'>::find(piece.substr(0, end), is_first ? 0 : kReach,
                                                 is_hit) < end;
  }

 private:
  struct Name {
    std::string narrow;
    std::string wide;
  };

  bool is_in_old_path(std::string_view piece, std::size_t separator) {
    const bool is_wide = byte_at(piece, separator + 1) == '\0';
    const std::size_t unit = is_wide ? 2 : 1;
    const bool is_named = std::ranges::any_of(names_, [&](const Name& name) {
      if (name.narrow.empty()) return byte_at(piece, separator - unit) == ':';
      return match::has_word_at(piece, separator + unit, is_wide ? name.wide : name.narrow);
    });
    if (!is_named) return false;

    std::size_t before = std::min(separator, kReach) / unit * unit;
    std::string_view left = piece.substr(separator - before, before);
    std::string_view right = piece.substr(separator, kReach);
    if (is_wide) {
      left = kUtf16.to_utf8(left, left_buffer_);
      right = kUtf16.to_utf8(right.substr(0, right.size() / 2 * 2), right_buffer_);
    }
    for (before = left.size(); before > 0 && is_printable(left[before - 1]);) --before;
    text_.assign(left.substr(before))
        .append(right.substr(0, match::skip_while(right, 0, is_printable)));
    return would_change();
  }

  // Any byte may stand before a string, such as its length. So a second try sets the first thing
  // that can be the root of a path apart.
  bool would_change() {
    if (has_replacement()) return true;
    const std::size_t first = text_.find_first_of("/\\");
    text_.insert(first >= 2 && text_[first - 1] == ':' ? first - 2 : first, 1, ' ');
    return has_replacement();
  }

  bool has_replacement() {
    finder_.reset(rules_, text_);
    for (auto findings = finder_.next(); !findings.empty(); findings = finder_.next()) {
      if (std::ranges::any_of(findings, &match::Finding::replaces)) return true;
    }
    return false;
  }

  const match::Matcher& rules_;
  std::vector<Name> names_;
  std::array<bool, 256> first_bytes_{};
  match::Finder finder_;
  std::string text_;
  std::string left_buffer_;
  std::string right_buffer_;
};

}  // namespace

bool holds_old_path(Input& input, const match::Matcher& rules) {
  return any_piece(input, Search(rules));
}

bool holds_old_path(std::string_view bytes, const match::Matcher& rules) {
  return Search(rules)(bytes, true, true);
}

std::function<bool(std::string_view bytes)> old_path_test(const match::Matcher& rules) {
  return [search = std::make_shared<Search>(rules)](std::string_view bytes) {
    return (*search)(bytes, true, true);
  };
}

}  // namespace paths_align::store::binary
