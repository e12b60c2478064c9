#include <yaml.h>

#include <algorithm>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "match/ascii.h"
#include "match/unicode.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/text/document.h"
#include "store/text/text_store.h"
#include "support/lists.h"

namespace paths_align::store::yaml {
namespace {

// A scalar's style is its quotation mark, or one of these.
constexpr char kPlain = 'p';
constexpr char kPlainInFlow = 'f';  // inside `[ ]` or `{ }`
constexpr char kBlock = '|';

using match::byte_at;

bool is_space(char c) { return match::is_one_of(c, " \t\r\n"); }

// The size of the escape at `at`, or 0.
std::size_t escape_size(std::string_view source, std::size_t at, char style) {
  if (style == '\'') return source[at] == '\'' ? 2 : 0;
  if (style != '"' || source[at] != '\\') return 0;
  const char next = byte_at(source, at + 1);
  return next == 'x' ? 4 : next == 'u' ? 6 : next == 'U' ? 10 : 2;
}

// LibYAML says what a scalar means and where it lies, but not where each character does. Apart from
// escapes, the two differ only in white space, which YAML folds and indents.
void align(text::Value& value, std::string_view meaning, std::string_view source, std::size_t at,
           char style) {
  for (std::size_t read = 0; read < meaning.size();) {
    const std::size_t size = match::code_point_at(meaning, read).size;
    const std::string_view character = meaning.substr(read, size);
    const std::size_t escape = at < source.size() ? escape_size(source, at, style) : 0;
    const char escaped = byte_at(source, at + 1);
    if (escape > 0 && match::is_line_break(escaped)) {
      at = match::skip_while(source, at + 1, is_space);
      continue;
    }
    // White space that was folded comes before an escape, unless the escape may stand for it.
    if (escape > 0 && (!is_space(character[0]) || match::is_one_of(escaped, " \tnrtxuU"))) {
      value.add_escape(at, at + escape, character);
      at += escape;
    } else if (escape == 0 && source.substr(std::min(at, source.size())).starts_with(character)) {
      value.add(source, at, at + size);
      at += size;
    } else if (match::is_line_break(byte_at(source, at)) && character == " ") {
      const std::size_t end = match::skip_while(source, at, is_space);
      value.add_escape(at, end, character);
      at = end;
    } else if (is_space(byte_at(source, at))) {
      ++at;
      continue;
    } else {
      value.add_escape(std::min(at, source.size()), std::min(at, source.size()), character);
    }
    read += size;
  }
}

class ScalarReader {
 public:
  ScalarReader(std::string_view source, const text::ScalarVisitor& visit)
      : source_(source), visit_(visit) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(source.data()),
                                 source.size());
  }
  ScalarReader(const ScalarReader&) = delete;
  ScalarReader& operator=(const ScalarReader&) = delete;
  ~ScalarReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  void run() {
    while (event_.type != YAML_STREAM_END_EVENT) {
      yaml_event_delete(&event_);
      if (yaml_parser_parse(&parser_, &event_) == 0) refuse();
      handle_event();
    }
  }

 private:
  struct Collection {
    bool is_mapping;
    bool is_flow;
    std::size_t nodes = 0;  // a mapping's keys and values alike
  };

  void handle_event() {
    switch (event_.type) {
      case YAML_SCALAR_EVENT:
        return read_scalar();
      case YAML_ALIAS_EVENT:
        start_node("*");
        return;
      case YAML_MAPPING_START_EVENT:
        return open({true, event_.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE});
      case YAML_SEQUENCE_START_EVENT:
        return open({false, event_.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE});
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT:
        open_.pop_back();
        return scalar_.path.pop_back();
      case YAML_DOCUMENT_END_EVENT:
        ++scalar_.record;
        return;
      default:
        return;
    }
  }

  // Brings the path up to date, and returns whether the node is a key.
  bool start_node(std::string_view name) {
    if (open_.empty()) return false;
    const std::size_t index = open_.back().nodes++;
    const bool is_key = open_.back().is_mapping && index % 2 == 0;
    if (is_key) scalar_.path.back() = name;
    if (!open_.back().is_mapping) scalar_.path.back() = std::to_string(index);
    return is_key;
  }

  void open(Collection collection) {
    if (open_.size() >= text::kMaxDepth) text::refuse_as_too_deep();
    start_node("?");
    open_.push_back(collection);
    scalar_.path.emplace_back();
  }

  void read_scalar() {
    const std::string_view meaning(reinterpret_cast<const char*>(event_.data.scalar.value),
                                   event_.data.scalar.length);
    scalar_.is_key = start_node(meaning);
    if (meaning.empty()) return;
    scalar_.begin = after_properties(offset_of(event_.start_mark));
    scalar_.end = offset_of(event_.end_mark);
    scalar_.style = style();
    const std::size_t quotes = match::is_quote(scalar_.style) ? 1 : 0;
    scalar_.value.clear();
    align(scalar_.value, meaning, source_.substr(0, scalar_.end - quotes),
          scalar_.style == kBlock ? text::line_end(source_, scalar_.begin) : scalar_.begin + quotes,
          scalar_.style);
    visit_(scalar_);
  }

  char style() const {
    switch (event_.data.scalar.style) {
      case YAML_SINGLE_QUOTED_SCALAR_STYLE:
        return '\'';
      case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
        return '"';
      case YAML_PLAIN_SCALAR_STYLE:
        return !open_.empty() && open_.back().is_flow ? kPlainInFlow : kPlain;
      default:
        return kBlock;
    }
  }

  // An event begins at its `&anchor` or `!tag`.
  std::size_t after_properties(std::size_t at) const {
    while (match::is_one_of(byte_at(source_, at), "&!#")) {
      at = source_[at] == '#' ? text::line_end(source_, at)
                              : match::skip_while(source_, at, [](char c) { return !is_space(c); });
      at = match::skip_while(source_, at, is_space);
    }
    return at;
  }

  // Marks count characters, and come in rising order.
  std::size_t offset_of(const yaml_mark_t& mark) {
    for (; characters_ < mark.index; ++characters_) {
      offset_ += match::code_point_at(source_, offset_).size;
    }
    return offset_;
  }

  [[noreturn]] void refuse() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    std::size_t line = parser_.problem_mark.line;
    std::size_t column = parser_.problem_mark.column;
    if (parser_.error == YAML_READER_ERROR) {  // which gives only an offset
      const std::string_view before = source_.substr(0, parser_.problem_offset);
      line = static_cast<std::size_t>(std::ranges::count(before, '\n'));
      column = before.size() - (before.rfind('\n') + 1);
    }
    text::refuse_as_broken(source_, ProblemKind::invalid_yaml, line + 1, column + 1,
                           parser_.problem);
  }

  std::string_view source_;
  const text::ScalarVisitor& visit_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::vector<Collection> open_;
  text::Scalar scalar_;
  std::size_t characters_ = 0;
  std::size_t offset_ = 0;
};

// Visits each scalar as LibYAML reads it. Throws store::Error if the text is broken.
void read_scalars(std::string_view source, const text::ScalarVisitor& visit) {
  ScalarReader(source, visit).run();
}

// Only the new path can have spoilt the scalar, and a path starts with no sign that YAML reserves.
bool can_stay_plain(const text::Scalar& scalar, const text::Matches& found) {
  if (scalar.style == '"' || (scalar.style == kPlainInFlow && found.adds_any(",[]{}?:")))
    return false;
  const std::string result = found.result(scalar.value);
  return !contains(result, ": ") && !contains(result, " #") && !result.ends_with(':') &&
         !result.ends_with(' ') && !found.adds_any("\t");
}

void write(text::Editor& editor, const text::Scalar& scalar, const text::Matches& found) {
  if (scalar.style == '\'') {
    return editor.write(scalar.value, found,
                        [](std::string_view piece) { return text::escaped(piece, "'", '\''); });
  }
  if (scalar.style == kBlock || can_stay_plain(scalar, found)) {
    return editor.write(scalar.value, found, text::as_given);
  }
  text::write_in_double_quotes(editor, scalar, found);
}

}  // namespace

bool claims(Input& input) { return is_named(input, "*.yaml *.yml .condarc .clangd"); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return text::make_document_store(policy, {read_scalars, write});
}

}  // namespace paths_align::store::yaml
