#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "store/json_string.h"

// JSON as it is really saved: with comments, trailing commas, NaN, Infinity, numbers of any size
// and lone surrogates.
namespace paths_align::store::json {

inline constexpr std::size_t kMaxDepth = 1000;

// Receives a document's parts in order. Strings are views of the text between their quotes.
class JsonVisitor {
 public:
  virtual ~JsonVisitor() = default;

  virtual void open(bool /*is_object*/) {}
  virtual void close() {}
  virtual void key(std::string_view /*raw*/) {}
  virtual void string(std::string_view /*raw*/) {}
  virtual void scalar() {}

  bool has_stopped() const { return has_stopped_; }
  bool needs_events() const { return needs_events_; }

 protected:
  // Ends scan_plainly() early and without an error, for a visitor that has seen enough.
  void stop() { has_stopped_ = true; }
  // Without a need, a scan may check the rest of the document in silence.
  void set_needs_events(bool needs) { needs_events_ = needs; }

 private:
  bool has_stopped_ = false;
  bool needs_events_ = true;
};

inline constexpr std::string_view kMoreTextFollows = "more text follows the document";

struct SyntaxError {
  enum Kind : std::uint8_t { malformed, empty, too_deep, not_utf8 };

  Kind kind = malformed;
  std::size_t offset = 0;
  std::string_view cause;
};

// Reads the whole grammar, without recursion or an index, and says where it is broken. Needs no
// padding, and leaves UTF-8 unchecked.
std::optional<SyntaxError> scan_plainly(std::string_view text, JsonVisitor& visitor);

// Whether a decoded string is a valid JSON object or array.
bool holds_json(std::string_view text);
// Whether a text is valid JSON that can have strings in it; it may be one itself.
bool is_json_with_strings(std::string_view text);
// Whether a text, valid or not, opens lists or an object and then a string, as `[{"` does.
bool opens_with_string(std::string_view text);

// A number, `true`, `false`, `null`, `NaN` or an infinity.
bool is_scalar(std::string_view token);

constexpr bool is_json_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

constexpr std::string_view without_trailing_space(std::string_view text) {
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace paths_align::store::json
