#include <expat.h>

#include <algorithm>
#include <string>
#include <string_view>

#include <exception>
#include <memory>
#include <new>

#include "match/ascii.h"
#include "match/unicode.h"
#include "store/encoding.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/text/document.h"
#include "store/text/text_store.h"
#include "support/text.h"

namespace paths_align::store::xml {
namespace {

// Of what stands between `&` and `;`. Empty for an entity that the document defines.
std::string meaning_of(std::string_view name) {
  if (!name.starts_with('#')) {
    return name == "amp"    ? "&"
           : name == "lt"   ? "<"
           : name == "gt"   ? ">"
           : name == "quot" ? "\""
           : name == "apos" ? "'"
                            : "";
  }
  const bool is_hex = name.starts_with("#x");
  const auto code = to_number<std::uint32_t>(name.substr(is_hex ? 2 : 1), is_hex ? 16 : 10);
  std::string meaning;
  if (code && *code <= 0x10FFFF) match::append_utf8(meaning, *code);
  return meaning;
}

// A scalar's style is the quotation mark of an attribute, or one of these.
constexpr char kText = 't';
constexpr char kCdata = 'c';
constexpr char kAddress = 'a';  // after SYSTEM or PUBLIC, where there are no escapes

// The text between two offsets, with its character references resolved.
text::Value unescaped(std::string_view source, std::size_t begin, std::size_t end) {
  constexpr std::size_t kLongestReference = 32;
  source = source.substr(0, end);
  text::Value value;
  for (std::size_t at = source.find('&', begin); at < end; at = source.find('&', at + 1)) {
    const std::string_view rest = source.substr(at + 1, kLongestReference);
    const std::size_t size = rest.find(';');
    const std::string meaning = size < rest.size() ? meaning_of(rest.substr(0, size)) : "";
    if (meaning.empty()) continue;
    value.add(source, begin, at);
    begin = at + size + 2;
    value.add_escape(at, begin, meaning);
  }
  value.add(source, begin, end);
  return value;
}

class PieceReader {
 public:
  PieceReader(std::string_view source, const text::ScalarVisitor& visit)
      : source_(source),
        visit_(visit),
        // UTF-16 has been decoded, whatever the file declares. Any byte is valid in Latin-1.
        parser_(
            XML_ParserCreate(find_invalid_utf8(source) == source.size() ? "UTF-8" : "ISO-8859-1"),
            XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
  }

  void run() {
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(parser, call<&PieceReader::open, const XML_Char*, const XML_Char**>,
                          call<&PieceReader::close, const XML_Char*>);
    XML_SetCdataSectionHandler(parser, call<&PieceReader::pass_markup>,
                               call<&PieceReader::end_cdata>);
    XML_SetCommentHandler(parser, call<&PieceReader::pass_markup, const XML_Char*>);
    XML_SetProcessingInstructionHandler(
        parser, call<&PieceReader::instruction, const XML_Char*, const XML_Char*>);
    // Having this handler also keeps Expat from expanding entities.
    XML_SetDefaultHandler(parser, call<&PieceReader::other, const XML_Char*, int>);
    const XML_Status status =
        XML_Parse(parser, source_.data(), static_cast<int>(source_.size()), 1);
    if (failure_) std::rethrow_exception(failure_);
    if (status == XML_STATUS_OK) return;
    text::refuse_as_broken({}, ProblemKind::invalid_xml, XML_GetCurrentLineNumber(parser),
                           XML_GetCurrentColumnNumber(parser) + 1,
                           XML_ErrorString(XML_GetErrorCode(parser)));
  }

 private:
  // An exception must not pass through Expat's C frames. What Expat decoded is of no use here: each
  // handler reads the event's own bytes.
  template <void (PieceReader::*Handle)(), typename... Unused>
  static void XMLCALL call(void* data, Unused... /*unused*/) {
    auto& self = *static_cast<PieceReader*>(data);
    if (self.failure_) return;
    try {
      self.begin_ = static_cast<std::size_t>(XML_GetCurrentByteIndex(self.parser_.get()));
      self.end_ =
          self.begin_ + static_cast<std::size_t>(XML_GetCurrentByteCount(self.parser_.get()));
      (self.*Handle)();
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  void open() {
    pass_markup();
    if (scalar_.path.size() >= text::kMaxDepth) text::refuse_as_too_deep();
    scalar_.path.emplace_back(name_at(begin_ + 1));
    read_attributes();
  }

  void close() {
    if (end_ > begin_) pass_markup();  // `<a/>` has no end tag
    scalar_.path.pop_back();
  }

  void instruction() {
    pass_markup();
    read_attributes();
  }

  // Before the root, a token in quotes is the value of an entity or the address of a file.
  void other() {
    if (!scalar_.path.empty() || begin_ < text_begin_) return;
    const std::string_view token = source_.substr(begin_, end_ - begin_);
    if (token.size() > 1 && match::is_quote(token.front()) && token.back() == token.front()) {
      visit(begin_ + 1, end_ - 1, expects_address_ ? kAddress : token.front());
    }
    expects_address_ =
        token == "SYSTEM" || token == "PUBLIC" || (expects_address_ && !token.starts_with("<!"));
    text_begin_ = end_;
  }

  // Text is whatever lies between two pieces of markup.
  void pass_markup() {
    if (!scalar_.path.empty()) visit(text_begin_, begin_, kText);
    text_begin_ = end_;
  }

  void end_cdata() {
    visit(text_begin_, begin_, kCdata);
    text_begin_ = end_;
  }

  void read_attributes() {
    const std::string_view tag = source_.substr(0, end_);
    for (std::size_t at = begin_ + 1 + name_at(begin_ + 1).size();;) {
      const std::size_t first = tag.find_first_of("\"'", at);
      const std::size_t last = first < end_ ? tag.find(tag[first], first + 1) : first;
      if (last == std::string_view::npos) return;
      scalar_.path.emplace_back(name_at(tag.find_first_not_of(" \t\r\n", at)));
      visit(first + 1, last, tag[first]);
      scalar_.path.pop_back();
      at = last + 1;
    }
  }

  std::string_view name_at(std::size_t at) const {
    const std::string_view rest = source_.substr(0, end_).substr(at);
    return rest.substr(0, rest.find_first_of(" \t\r\n=/>"));
  }

  void visit(std::size_t begin, std::size_t end, char style) {
    if (begin >= end) return;
    scalar_.value = style == kCdata || style == kAddress ? text::verbatim(source_, begin, end)
                                                         : unescaped(source_, begin, end);
    scalar_.begin = begin;
    scalar_.end = end;
    scalar_.style = style;
    visit_(scalar_);
  }

  std::string_view source_;
  const text::ScalarVisitor& visit_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  std::size_t begin_ = 0;  // of the current event
  std::size_t end_ = 0;
  std::size_t text_begin_ = 0;
  bool expects_address_ = false;
  text::Scalar scalar_;
};

// Visits each attribute, run of text and CDATA section, and the values of entities. Its path is the
// names of the elements around it, and then the attribute's. Throws store::Error if Expat refuses
// the text. No entity is expanded, and nothing outside the file is read.
void read_pieces(std::string_view source, const text::ScalarVisitor& visit) {
  PieceReader(source, visit).run();
}

// Whether the declaration names an encoding that cannot hold every character.
bool declares_code_page(std::string_view source) {
  if (!source.starts_with("<?xml")) return false;
  const std::string_view declaration = source.substr(0, source.find('>'));
  const std::size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  return quote != std::string_view::npos && !match::has_word_at(declaration, quote + 1, "utf");
}

std::string escape(std::string_view piece, char style, bool ascii_only) {
  std::string out;
  match::for_each_character(piece, [&](char32_t c, std::string_view bytes) {
    if (c == '&' || c == '<' || c == '>') {
      out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;";
    } else if (style != kText && bytes[0] == style) {
      out += style == '"' ? "&quot;" : "&apos;";
    } else if (c < ' ' || (c > 0x7F && ascii_only)) {
      out += "&#" + std::to_string(c) + ';';
    } else {
      out += bytes;
    }
  });
  return out;
}

void write(text::Editor& editor, const text::Scalar& scalar, const text::Matches& found) {
  const bool ascii_only = declares_code_page(editor.text());
  const auto escape_piece = [&](std::string_view piece) {
    std::string out = escape(piece, scalar.style, ascii_only);
    return scalar.path.empty() ? replaced(out, "%", "&#37;") : out;  // in an entity's value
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
  editor.put(scalar.begin, scalar.end,
             "]]>" + replaced(replaced(lines, "&#10;", "\n"), "&#13;", "\r") + "<![CDATA[");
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
         is_named(input, "*.xml *.iml *.plist *.svg *.csproj *.vcxproj *.props *.targets *.xspf");
}

std::unique_ptr<Store> make_store(const Policy& policy) {
  return text::make_store(policy, edit, {.escapes = {"&#"}});
}

}  // namespace paths_align::store::xml
