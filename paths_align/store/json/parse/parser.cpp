#include "store/json/parse/parser.h"

#include <simdjson.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "match/ascii.h"
#include "match/vector_search.h"
#include "store/encoding.h"
#include "store/faults.h"
#include "store/input.h"
#include "store/json_string.h"

namespace paths_align::store::json {
namespace {

static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

// simdjson's index can take four times the document's size.
constexpr std::size_t kMaxIndexedSize = std::size_t{16} << 20;

// Follows the grammar through simdjson's index, which lists where each token starts. Making the
// index has checked the UTF-8 and the strings, but for their escapes. simdjson's own front ends do
// not fit: one hides where strings lie, and both refuse some of what Python writes.
class IndexWalk {
 public:
  IndexWalk(std::string_view text, std::span<const std::uint32_t> starts, JsonVisitor& visitor)
      : text_(text), next_(starts.data()), end_(starts.data() + starts.size()), visitor_(visitor) {}

  std::size_t events() const { return events_; }

  // False at anything but plain JSON with an object or a list at the top.
  bool run() {
    if (peek() != '{' && peek() != '[') return false;
    do {
      const char first = peek();
      if (first == '{' || first == '[') {
        if (!open(first == '{')) return false;
        if (peek() != closer()) {
          if (!read_key()) return false;
          continue;
        }
      } else if (!read_leaf(first)) {
        return false;
      }
      while (depth_ > 0 && take(closer())) close();
      if (depth_ > 0 && !(take(',') && read_key())) return false;
    } while (depth_ > 0);
    return next_ == end_;
  }

 private:
  static constexpr std::size_t kMaxWalkedDepth = 64;

  char peek() const { return next_ != end_ ? text_[*next_] : '\0'; }
  bool is_in_object() const { return (is_object_ & 1U) != 0; }
  char closer() const { return is_in_object() ? '}' : ']'; }

  bool take(char token) {
    if (peek() != token) return false;
    ++next_;
    return true;
  }

  // A token that is not the last ends at the blanks before the next.
  std::string_view token_here() const {
    return without_trailing_space({text_.data() + next_[0], next_[1] - next_[0]});
  }

  std::string_view string_here() const {
    const std::string_view token = token_here();
    return {token.data() + 1, token.size() - 2};
  }

  bool open(bool is_object) {
    if (depth_ == kMaxWalkedDepth) return false;
    ++next_;
    ++depth_;
    is_object_ = is_object_ << 1U | (is_object ? 1U : 0U);
    if (tells()) visitor_.open(is_object);
    return true;
  }

  void close() {
    --depth_;
    is_object_ >>= 1U;
    if (tells()) visitor_.close();
  }

  bool read_key() {
    if (!is_in_object()) return true;
    if (end_ - next_ < 2 || peek() != '"') return false;
    if (text_[next_[1]] != ':') return false;
    if (tells()) visitor_.key(string_here());
    next_ += 2;
    return true;
  }

  bool read_leaf(char first) {
    if (end_ - next_ < 2) return false;
    if (first == '"') {
      if (tells()) visitor_.string(string_here());
      ++next_;
      return true;
    }
    if (!is_scalar(token_here())) return false;
    if (tells()) visitor_.scalar();
    ++next_;
    return true;
  }

  bool tells() {
    ++events_;
    return visitor_.needs_events();
  }

  std::string_view text_;
  const std::uint32_t* next_;
  const std::uint32_t* end_;
  JsonVisitor& visitor_;
  std::size_t depth_ = 0;
  std::uint64_t is_object_ = 0;  // a bit for each open container, the innermost lowest
  std::size_t events_ = 0;
};

// Holds back the events that the visitor has seen already.
class Resumed final : public JsonVisitor {
 public:
  Resumed(JsonVisitor& visitor, std::size_t seen) : visitor_(visitor), seen_(seen) {}

  void open(bool is_object) override { next().open(is_object); }
  void close() override { next().close(); }
  void key(std::string_view raw) override { next().key(raw); }
  void string(std::string_view raw) override { next().string(raw); }
  void scalar() override { next().scalar(); }

 private:
  JsonVisitor& next() { return count_++ < seen_ ? nobody_ : visitor_; }

  JsonVisitor& visitor_;
  JsonVisitor nobody_;
  std::size_t seen_;
  std::size_t count_ = 0;
};

#ifdef PATHS_ALIGN_AVX2

using match::lanes_equal;
using match::load_lanes;

// Marks the backslashes that none of the common escape letters follows, but not the second of a
// pair, which Windows paths are full of. Reads two bytes back.
struct UnusualEscapes {
  PATHS_ALIGN_AVX2 __m256i operator()(const char* bytes) const {
    // Each letter stands at the index of its own low four bits, so it alone looks itself up.
    const __m256i letters =
        match::load_table({1, 0, '"', 0, 't', 0, 'f', 0, 0, 0, 0, 0, '\\', 0, 'n', '/'});
    const __m256i next = load_lanes(bytes + 1);
    const __m256i is_usual = _mm256_or_si256(
        _mm256_cmpeq_epi8(_mm256_shuffle_epi8(letters, next), next), lanes_equal(bytes + 1, 'r'));
    const __m256i is_second =
        _mm256_andnot_si256(lanes_equal(bytes - 2, '\\'), lanes_equal(bytes - 1, '\\'));
    return _mm256_andnot_si256(_mm256_or_si256(is_usual, is_second), lanes_equal(bytes, '\\'));
  }
};

#endif

}  // namespace

struct Parser::Index {
  std::unique_ptr<simdjson::internal::dom_parser_implementation> simd;
  std::size_t capacity = 0;

  // Where each token starts; nothing if the text is too large, or cannot be JSON.
  std::span<const std::uint32_t> of(std::string_view text) {
    if (text.empty() || text.size() > kMaxIndexedSize || !make_room(text.size())) return {};
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    if (simd->stage1(bytes, text.size(), simdjson::stage1_mode::regular) != simdjson::SUCCESS) {
      return {};
    }
    return {simd->structural_indexes.get(), simd->n_structural_indexes};
  }

  // Grows in steps, or each slightly larger file would allocate anew.
  bool make_room(std::size_t size) {
    if (size <= capacity) return true;
    capacity = std::max<std::size_t>(2 * size, 1 << 15);
    if (simdjson::get_active_implementation()->create_dom_parser_implementation(
            capacity, 1, simd) != simdjson::SUCCESS) {
      capacity = 0;
    }
    return capacity != 0;
  }
};

Parser::Parser() : index_(std::make_unique<Index>()) {}
Parser::~Parser() = default;

std::optional<SyntaxError> Parser::scan(std::string_view text, JsonVisitor& visitor) {
  IndexWalk walk(text, index_->of(text), visitor);
  if (has_valid_escapes(text) && walk.run()) return std::nullopt;
  const std::size_t invalid = find_invalid_utf8(text);
  if (invalid < text.size()) {
    // Text that stops in mid-character was cut off, and the plain scanner will say so.
    const bool is_cut = text.size() - invalid < 4 &&
                        std::none_of(text.begin() + static_cast<std::ptrdiff_t>(invalid),
                                     text.end(), match::is_ascii);
    JsonVisitor nobody;
    if (auto error = scan_plainly(text, nobody); error && is_cut) return error;
    return SyntaxError{SyntaxError::not_utf8, invalid, "the text is not UTF-8"};
  }
  if (walk.events() == 0) return scan_plainly(text, visitor);
  Resumed resumed(visitor, visitor.needs_events() ? walk.events() : SIZE_MAX);
  return scan_plainly(text, resumed);
}

Fault syntax_fault(const SyntaxError& error, std::string_view text, const Encoding& encoding,
                   std::uint64_t line) {
  const std::string place =
      Positions(text, std::max<std::uint64_t>(line, 1)).describe(error.offset);
  const std::string cause = place + ": " + std::string(error.cause);
  if (error.kind == SyntaxError::too_deep) {
    return {ProblemKind::limit, cause + "; flatten the document, or exclude the file"};
  }
  if (line > 0 && error.cause == kMoreTextFollows) {
    return {
        ProblemKind::invalid_json,
        cause +
            ", but JSON Lines has one whole value on each line, ended by LF or CRLF; the line "
            "is kept as it is until it is repaired. If the file is one document, name it .json"};
  }
  if (error.kind != SyntaxError::not_utf8) {
    return {ProblemKind::invalid_json,
            cause + (line == 0 ? "; repair the file, or exclude it"
                               : "; the line is kept as it is until it is repaired")};
  }
  if (encoding.unit_size == 2) {
    return {ProblemKind::encoding,
            place + ": the text is not valid UTF-16; repair it and save it as UTF-8"};
  }
  return code_page_fault(place);
}

bool has_valid_escapes(std::string_view text) {
  const auto is_invalid = [text](std::size_t at) { return begins_invalid_escape(text, at); };
  std::size_t from = 0;
#ifdef PATHS_ALIGN_AVX2
  constexpr std::size_t kReadsBack = 2;
  if (match::has_avx2() && text.substr(0, kReadsBack).find('\\') == std::string_view::npos)
    from =
        match::skip_unmarked(text, std::min(kReadsBack, text.size()), UnusualEscapes{}, is_invalid);
#endif
  using Search = match::ByteSearch<0, '\\'>;
  return Search::find<match::NewlineEscapes::may_skip>(text, from, is_invalid) == text.size();
}

}  // namespace paths_align::store::json
