#include "store/xml/xml_store.h"

#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "match/unicode.h"
#include "store/names.h"
#include "store/text/text_store.h"
#include "store/xml/pieces.h"

namespace paths_align::store::xml {
namespace {

// Whether the declaration names an encoding that cannot hold every character.
bool declares_code_page(std::string_view source) {
  if (!source.starts_with("<?xml")) return false;
  const std::string_view declaration = source.substr(0, source.find('>'));
  const std::size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  return quote != std::string_view::npos && !match::has_word_at(declaration, quote + 1, "utf");
}

std::string escape(std::string_view piece, char style, bool ascii_only) {
  std::string out;
  for (std::size_t at = 0; at < piece.size();) {
    const auto [c, size] = match::code_point_at(piece, at);
    if (c == '&' || c == '<' || c == '>') {
      out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;";
    } else if (style != kText && piece[at] == style) {
      out += style == '"' ? "&quot;" : "&apos;";
    } else if (c < ' ' || (c > 0x7F && ascii_only)) {
      out += "&#" + std::to_string(c) + ';';
    } else {
      out += piece.substr(at, size);
    }
    at += size;
  }
  return out;
}

void write(text::Editor& editor, const text::Scalar& scalar, const text::Found& found) {
  const bool ascii_only = declares_code_page(editor.text());
  const auto escape_piece = [&](std::string_view piece) {
    std::string out = escape(piece, scalar.style, ascii_only);
    return scalar.path.empty() ? text::replaced(out, "%", "&#37;") : out;  // in an entity's value
  };
  if (scalar.style == kAddress) return editor.write(scalar.value, found, text::as_given);
  if (scalar.style != kCdata) return editor.write(scalar.value, found, escape_piece);

  const auto is_ascii = [](const match::Finding& each) {
    return text::is_ascii_text(each.head.text);
  };
  if (found.result(scalar.value).find("]]>") == std::string::npos &&
      (!ascii_only || std::ranges::all_of(found.findings, is_ascii))) {
    return editor.write(scalar.value, found, text::as_given);
  }
  // CDATA has no escapes, so the section becomes ordinary text between two empty ones.
  editor.count(scalar.value, found);
  const std::string lines = escape(found.result(scalar.value), kText, ascii_only);
  editor.put(
      scalar.begin, scalar.end,
      "]]>" + text::replaced(text::replaced(lines, "&#10;", "\n"), "&#13;", "\r") + "<![CDATA[");
}

void edit(text::Editor& editor, const Input& /*input*/) {
  try {
    text::edit_document(editor, {read_pieces, write});
  } catch (const Error&) {
    // A broken file matters only if it holds an old path, which may be written with `&amp;`.
    editor.find(unescaped(editor.text(), 0, editor.text().size()));
    throw;
  }
}

}  // namespace

bool claims(Input& input) {
  return input.head().starts_with("<?xml ") || input.head().starts_with("\xEF\xBB\xBF<?xml ") ||
         input.head().starts_with(std::string_view("\xFF\xFE<\0?\0x\0m\0l\0", 12)) ||
         is_named(input, {"*.xml", "*.iml", "*.plist", "*.svg", "*.csproj", "*.vcxproj", "*.props",
                          "*.targets", "*.xspf"});
}

std::unique_ptr<Store> make_store(const Policy& policy) {
  return text::make_store(policy, edit, {.escapes = {"&#"}});
}

}  // namespace paths_align::store::xml
