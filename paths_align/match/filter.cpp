#include "match/filter.h"

#include <algorithm>
#include <bit>

#include "match/ascii.h"
#include "match/byte_search.h"
#include "match/unicode.h"

namespace paths_align::match {
namespace {

constexpr std::size_t kNeedleSize = sizeof(std::uint64_t);
constexpr std::size_t kSelectiveSize = 3;
// The sieve's groups for NUL and the two kinds of escape. The needles share the others.
constexpr std::size_t kFixedGroups = 3;
// Vetoes.
constexpr std::uint8_t kStopsSeparators = '/' & '\\' & ~'%';
constexpr std::uint8_t kStopsAll = '/' & '\\';

constexpr std::size_t caseless(char c) { return static_cast<unsigned char>(c) | 0x20U; }

// The start of a name that is the same in NFC and NFD, and that hardly any writer escapes.
std::string_view stable_start(std::string_view name) {
  std::size_t size = skip_while(name, 0, is_portable);
  if (size > 0 && size < name.size() && !is_ascii(name[size]) &&
      is_combining(comparison_key(name.substr(size), false).front())) {
    --size;
  }
  return name.substr(0, std::min(size, kNeedleSize));
}

// Later names tell more: many paths start with `/home` or `C:\Users`.
std::string_view choose_needle(std::string_view neutral) {
  std::string_view best;
  while (best.size() < kSelectiveSize) {
    const std::size_t slash = neutral.rfind('/');
    if (slash == std::string_view::npos) break;
    const std::string_view start = stable_start(neutral.substr(slash + 1));
    if (start.size() > best.size()) best = start;
    neutral = neutral.substr(0, slash);
  }
  return best;
}

// The first `size` bytes at `at`, without regard to case.
std::uint64_t needle_key(std::string_view text, std::size_t at, std::size_t size) {
  std::array<char, kNeedleSize> last_bytes{};
  const char* bytes = text.data() + at;
  if (text.size() - at < kNeedleSize) {
    text.copy(last_bytes.data(), kNeedleSize, at);
    bytes = last_bytes.data();
  }
  return (eight_bytes_at(bytes) | 0x2020202020202020) << 8 * (kNeedleSize - size);
}

}  // namespace

Filter::Filter() {
  constexpr std::string_view kAsciiHighDigits = "234567";
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  sieve_.add(0, {"\0", 1}, {});
  sieve_.add(1, "\\", {"u", "0", "0", kAsciiHighDigits});
  sieve_.add(2, "%", {kAsciiHighDigits, kHexDigits});
  for (const char c : {'/', '\\', '%'}) sought_.set(static_cast<unsigned char>(c));
  for (auto& table : vetoes_) table.fill(kStopsAll);
  let_pass(0, kAsciiHighDigits, kStopsSeparators);
  let_pass(1, kHexDigits, kStopsSeparators);
  let_pass(0, "u", 0);
  let_pass(1, "0", 0);
}

// No bytes stand for any byte.
void Filter::let_pass(std::size_t follower, std::string_view bytes, std::uint8_t veto) {
  if (bytes.empty()) vetoes_[follower].fill(veto);
  for (const char c : bytes) vetoes_[follower][c & 0x0F] &= veto;
}

void Filter::add(std::string_view neutral) {
  const std::string_view needle = choose_needle(neutral);
  const auto byte = [&](std::size_t at) { return needle.substr(std::min(at, needle.size()), 1); };
  let_pass(0, byte(0), 0);
  let_pass(1, byte(1), 0);
  if (needle.empty()) {
    takes_any_separator_ = true;
    return;
  }
  if (has_needle_at(needle, 0)) return;
  const std::size_t group = kFixedGroups + needles_.size() % (Sieve::kGroups - kFixedGroups);
  sieve_.add(group, "/\\", {byte(0), byte(1), byte(2), byte(3)});
  const std::uint64_t key = needle_key(needle, 0, needle.size());
  needles_.insert(std::ranges::lower_bound(needles_, key), key);
  needle_sizes_[caseless(needle.front())] |= static_cast<std::uint8_t>(1U << (needle.size() - 1));
  for (const char c : needle) {
    sought_.set(static_cast<unsigned char>(to_lower(c)));
    sought_.set(static_cast<unsigned char>(to_upper(c)));
  }
}

std::size_t Filter::find(std::string_view text, std::size_t from) const {
  using Search = ByteSearch<1, '/', '\\', '%'>;
  const auto accept = [&](std::size_t at) { return is_hit(text, at); };
  if (takes_any_separator_) return Search::find(text, from, accept);

  Sieve::Block block = sieve_.next(text, from);
  for (; block.places != 0; block = sieve_.next(text, block.begin + Sieve::kBlockSize)) {
    for (std::uint64_t places = block.places; places != 0; places &= places - 1) {
      const std::size_t at = block.begin + static_cast<std::size_t>(std::countr_zero(places));
      if (accept(at)) return at;
    }
  }
  if (needle_sizes_[caseless('n')] != 0) return Search::find(text, block.begin, accept);
  return Search::find<NewlineEscapes::may_skip>(text, block.begin, accept);
}

bool Filter::is_hit(std::string_view text, std::size_t at) const {
  switch (text[at]) {
    case '/':
      return takes_any_separator_ || has_needle_at(text, at + 1);
    case '\\': {
      const char next = byte_at(text, at + 1);
      if (next == 'u' && byte_at(text, at + 2) == '0' && byte_at(text, at + 3) == '0' &&
          escapes_something_sought(text, at + 4)) {
        return true;
      }
      if (takes_any_separator_) {
        return !is_one_of(next, "nrtu\"") || byte_at(text, at - 1) == ':' ||
               has_needle_at(text, at + 1);
      }
      return has_needle_at(text, at + 1);
    }
    case '%':
      return escapes_something_sought(text, at + 1);
    default:
      return true;  // a NUL: the text may be UTF-16 or UTF-32
  }
}

inline bool Filter::has_needle_at(std::string_view text, std::size_t at) const {
  for (unsigned sizes = needle_sizes_[caseless(byte_at(text, at))]; sizes != 0;
       sizes &= sizes - 1) {
    const std::size_t size = static_cast<std::size_t>(std::countr_zero(sizes)) + 1;
    if (std::ranges::binary_search(needles_, needle_key(text, at, size))) return true;
  }
  return false;
}

// Whether two hexadecimal digits stand for part of a needle, of a separator or of another escape.
inline bool Filter::escapes_something_sought(std::string_view text, std::size_t digits) const {
  const int byte = hex_at(text, digits, 2);
  if (byte < 0) return false;
  // One level down, the escaped byte may be the `u` or a digit of another escape.
  const auto c = static_cast<char>(byte);
  return sought_[static_cast<std::size_t>(byte)] || c == 'u' || hex_at({&c, 1}, 0, 1) >= 0;
}

}  // namespace paths_align::match
