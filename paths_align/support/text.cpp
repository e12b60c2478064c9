#include "support/text.h"

#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>

#include "match/ascii.h"
#include "match/escapes.h"
#include "match/unicode.h"

namespace paths_align {
namespace {

void append_each_byte(std::string& out, std::string_view mark, std::string_view bytes) {
  for (const char byte : bytes) match::append_hex(out, mark, static_cast<unsigned char>(byte), 2);
}

bool steers_a_terminal(char32_t code) {
  const utf8proc_property_t* property = utf8proc_get_property(static_cast<std::int32_t>(code));
  const auto direction = property->bidi_class;
  return property->category == UTF8PROC_CATEGORY_CC || property->category == UTF8PROC_CATEGORY_ZL ||
         property->category == UTF8PROC_CATEGORY_ZP ||
         (property->category == UTF8PROC_CATEGORY_CF && direction != UTF8PROC_BIDI_CLASS_BN &&
          code <= 0xffff);
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  return bytes.empty() || simdjson::validate_utf8(bytes.data(), bytes.size());
}

std::string escape_bytes(std::string_view bytes) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '%'; };
  if (std::ranges::all_of(bytes, is_plain)) return std::string(bytes);
  std::string out;
  match::for_each_character(bytes, [&](char32_t code, std::string_view character) {
    if (code < ' ' || code == '%' || match::is_surrogate(code)) {
      append_each_byte(out, "%", character);
    } else {
      out += character;
    }
  });
  return out;
}

std::string unescape_bytes(std::string_view text) { return match::percent_decoded(text); }

std::string printable(std::string_view bytes) {
  std::string out;
  match::for_each_character(bytes, [&](char32_t code, std::string_view character) {
    if (match::is_surrogate(code)) {
      append_each_byte(out, "\\x", character);
    } else if (code == '\n' || code == '\r' || code == '\t') {
      out += code == '\n' ? "↵" : code == '\r' ? "␍" : "⇥";  // `\n` would read as a Windows path
    } else if (steers_a_terminal(code)) {
      match::append_hex(out, "\\u", code, 4);
    } else {
      out += character;
    }
  });
  return out;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text + " " + std::string(noun) + (count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  std::string_view prefixes = "kMGTPE";
  std::uint64_t tenths = bytes / 100;
  for (; tenths >= 10'000; tenths /= 1000) prefixes.remove_prefix(1);
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + ' ' + prefixes[0] + 'B';
}

std::string listed(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
    text += (i == 0 ? "" : ", ") + names[i];
  return names.size() > most ? text + " and " + counted(names.size() - most, "other") : text;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (text.find(separator) != std::string_view::npos)
    parts.push_back(take_until(text, separator));
  parts.push_back(text);
  return parts;
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

}  // namespace paths_align
