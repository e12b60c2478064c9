#include "store/binary/binary_store.h"

#include <algorithm>
#include <array>
#include <string>

#include "store/encoding.h"
#include "store/policy.h"

namespace paths_align::store::binary {
namespace {

// UTF-16 and UTF-32 are full of NULs, but have hardly any control characters once decoded.
bool is_wide_text(std::string_view start) {
  const Encoding encoding = Encoding::detect(start);
  if (encoding.unit_size == 1) return false;
  std::string buffer;
  const std::size_t size = std::min<std::size_t>(start.size(), 512);
  start = encoding.to_utf8(start.substr(0, size - size % encoding.unit_size), buffer);
  // What is no character at all is decoded to 0xFF.
  return std::ranges::none_of(start, [](unsigned char c) { return c < '\a' || c == 0xFF; });
}

Outcome left_as_binary() {
  return {.leftover =
              Leftover{.kind = "binary file",
                       .remedy = "build it again, or set the new path in the program that wrote it",
                       .is_binary = true}};
}

class BinaryStore final : public Store {
 public:
  // Nothing in such a file can be told to be a value.
  std::optional<Fault> list_paths(Input& /*input*/, const PathVisitor& /*visit*/) override {
    return std::nullopt;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& /*sink*/) override {
    return binary::plan(input, rules);
  }
};

}  // namespace

bool claims(Input& input) {
  const std::string_view start = input.head().substr(0, 8192);
  // These may have no NUL, and still hold offsets or lengths.
  constexpr std::array<std::string_view, 5> kStarts{"%PDF-", "!<arch>\n", "cscope 15 ",
                                                    "SIMPLE  = ", "22 serialization::archive "};
  const auto begins_so = [start](std::string_view bytes) { return start.starts_with(bytes); };
  if (std::ranges::any_of(kStarts, begins_so) || is_named(input, "*.msgpack *.mpk")) return true;
  // A disk image may begin with text, but no text has such a hole.
  constexpr std::uint64_t kFar = 32 << 20;
  for (std::uint64_t at = kFar; at < input.status().size; at *= 2) {
    if (input.skip_hole(at) - at >= kFar) return true;
  }
  return start.find('\0') != std::string_view::npos && !is_wide_text(start);
}

std::unique_ptr<Store> make_store(const Policy& /*policy*/) {
  return std::make_unique<BinaryStore>();
}

Outcome plan(Input& input, const match::Matcher& rules) {
  return holds_old_path(input, rules) ? left_as_binary() : Outcome();
}

Outcome plan_media(Input& input, const match::Matcher& rules) {
  return holds_old_path(input.head(), rules) ? left_as_binary() : Outcome{.is_unsearched = true};
}

}  // namespace paths_align::store::binary
