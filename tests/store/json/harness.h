#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "match/matcher.h"
#include "match/unicode.h"
#include "store/collecting_sink.h"
#include "store/json/rewriter.h"

// Drives a Rewriter with strings in memory.
namespace paths_align::harness {

struct Result {
  std::string bytes;  // the input, if nothing was replaced
  store::Outcome outcome;
};

inline match::Rule rule(std::string_view from, std::string_view to) {
  return {match::Path::parse(from).value(), match::Path::parse(to).value(), std::nullopt};
}

inline match::Matcher moving(std::string_view from, std::string_view to) {
  return match::Matcher({{rule(from, to)}});
}

// With a BOM.
inline std::string utf16(std::string_view text, bool big_endian) {
  std::string out;
  const auto put = [&](char32_t unit) {
    out += static_cast<char>(big_endian ? unit >> 8 : unit);
    out += static_cast<char>(big_endian ? unit : unit >> 8);
  };
  put(0xFEFF);
  for (std::size_t at = 0; at < text.size();) {
    const match::CodePoint c = match::code_point_at(text, at);
    if (c.value > 0xFFFF) put(match::high_surrogate_of(c.value));
    put(c.value > 0xFFFF ? match::low_surrogate_of(c.value) : c.value);
    at += c.size;
  }
  return out;
}

// A document whose padding would mislead a scanner that looked at it.
class Padded {
 public:
  explicit Padded(std::string bytes) : bytes_(std::move(bytes)) {
    while (padding_ < store::kPadding) {
      bytes_ += "\",]}1\\/"[bytes_.size() % 7];
      ++padding_;
    }
  }

  std::string_view view() const { return {bytes_.data(), bytes_.size() - padding_}; }

 private:
  std::string bytes_;
  std::size_t padding_ = 0;
};

inline store::Source source_of(std::string_view bytes, std::size_t step) {
  return [bytes, step](char* buffer, std::size_t size) mutable {
    const std::size_t count = bytes.copy(buffer, std::min(size, step));
    bytes.remove_prefix(count);
    return count;
  };
}

enum class Format : unsigned char { document, lines, text };

// `step` is the most that one read of lines delivers.
inline Result run(store::json::Rewriter& rewriter, Format format, const std::string& bytes,
                  const match::Matcher& matcher, std::size_t step = 7) {
  Result result;
  if (format == Format::text) {
    result.outcome = rewriter.rewrite_text(bytes, matcher, &result.bytes);
  } else {
    CollectingSink sink;
    result.outcome = format == Format::lines
                         ? rewriter.rewrite_lines(source_of(bytes, step), matcher, &sink)
                         : rewriter.rewrite(Padded(bytes).view(), matcher, &sink);
    result.bytes = std::move(sink.new_bytes);
  }
  if (result.outcome.replacements == 0) result.bytes = bytes;
  return result;
}

inline Result rewrite(const std::string& bytes, const match::Matcher& matcher,
                      store::Policy settings = {}, Format format = Format::document,
                      std::size_t step = 7) {
  store::json::Rewriter rewriter(std::move(settings));
  return run(rewriter, format, bytes, matcher, step);
}

inline Result rewrite_lines(const std::string& bytes, const match::Matcher& matcher,
                            store::Policy settings = {}, std::size_t step = 7) {
  return rewrite(bytes, matcher, std::move(settings), Format::lines, step);
}

}  // namespace paths_align::harness
