#include "store/script/code.h"

#include <string>

#include "match/ascii.h"
#include "store/names.h"
#include "store/text/text_store.h"

namespace paths_align::store::script {
namespace {

// `source` ends with the line. A mark that nothing closes on its line, as in prose, opens no
// string.
void edit_code_line(text::Editor& editor, std::string_view source, std::size_t begin) {
  std::string marks = "\"'`";
  for (std::size_t open = source.find_first_of(marks, begin); open < source.size();) {
    const char mark = source[open];
    if (mark == '\'' && match::is_alnum(match::byte_at(source, open - 1))) {  // an apostrophe
      open = source.find_first_of(marks, open + 1);
      continue;
    }
    text::Value value;
    std::size_t at = open + 1;
    for (; at < source.size() && source[at] != mark; ++at) {
      const bool is_escape = source[at] == '\\';
      if (is_escape && match::byte_at(source, at + 1) == mark) {
        value.add_escape(at, at + 2, {&mark, 1});
      } else {
        value.add(source, at, at + (is_escape ? 2 : 1));
      }
      if (is_escape) ++at;
    }
    if (at >= source.size()) {
      std::erase(marks, mark);
      open = source.find_first_of(marks, open + 1);
      continue;
    }
    editor.edit_plain(begin, open);
    editor.write(value, editor.find(value), [&mark](std::string_view piece) {
      return text::escaped(piece, {&mark, 1});
    });
    begin = at + 1;
    open = source.find_first_of(marks, begin);
  }
  editor.edit_plain(begin, source.size());
}

}  // namespace

bool claims_code(Input& input) {
  return is_named(input, {"*.js", "*.mjs", "*.cjs", "*.jsx", "*.ts", "*.mts", "*.tsx", "*.rb",
                          "*.pl", "*.php", "*.lua", "*.r", "*.gradle", "*.dart"});
}

std::unique_ptr<Store> make_code_store(const Policy& policy) {
  const auto edit = [](text::Editor& editor, const Input& /*input*/) {
    edit_code(editor, 0, editor.text().size());
  };
  return text::make_store(policy, edit, {.streams = true});
}

void edit_code(text::Editor& editor, std::size_t begin, std::size_t end) {
  if (!editor.paths_hold_any("\"'`")) return editor.edit_plain(begin, end);
  const std::string_view source = editor.text().substr(0, end);
  for (std::size_t at = begin, line_end = 0; at < end; at = line_end + 1) {
    line_end = text::line_end(source, at);
    if (editor.may_matter(source.substr(at, line_end - at))) {
      edit_code_line(editor, source.substr(0, line_end), at);
    }
  }
}

}  // namespace paths_align::store::script
