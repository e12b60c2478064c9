#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "store/script/languages.h"

namespace paths_align::store::script {
namespace {

// Reads the string or the bare word at `begin`, and returns where it ends. Only double quotes have
// escapes, so any other form that cannot hold the new path is given those.
std::size_t edit_nushell_token(text::Editor& editor, std::string_view source, std::size_t begin) {
  const char first = source[begin];
  std::size_t at = begin + 1;
  text::Value value;
  std::string forbidden(1, first);
  if (first == '"') {
    while (at < source.size() && source[at] != '"') {
      if (source[at] != '\\') value.add(source, at, at + 1);
      at = source[at] == '\\' ? text::add_backslash_escape(value, source, at) : at + 1;
    }
    editor.write(value, editor.find(value),
                 [](std::string_view piece) { return text::escaped(piece, "\\\""); });
    return at + 1;
  }
  if (source.substr(begin).starts_with("r#'") || match::is_quote(first)) {
    const std::string closer = first == 'r' ? "'#" : forbidden;
    const std::size_t inside = begin + (first == 'r' ? 3 : 1);
    at = std::min(source.find(closer, inside), source.size());
    value.add(source, inside, at);
    at = std::min(at + closer.size(), source.size());
    forbidden = closer.back();
  } else {
    at = match::skip_while(source, at,
                           [](char c) { return !match::is_one_of(c, " \t\r\n\"'`;|()[]{},="); });
    value.add(source, begin, at);
    forbidden = " \t\"'`;|()[]{},#$";
  }
  const text::Matches found = editor.find(value);
  if (!found.adds_any(forbidden)) {
    editor.write(value, found, text::as_given);
  } else if (match::byte_at(source, begin - 1) == '$' || text::holds_any(value.text(), "*")) {
    editor.refuse(value, found, "the new path needs quotes that would change the rest of the word");
  } else if (const std::string result = found.result(value);
             first == '~' && result.starts_with('~')) {
    // Only between backticks is that still the home folder.
    if (text::holds_any(result, "`")) {
      editor.refuse(value, found, "the new path needs quotes, in which `~` has no meaning");
    } else {
      editor.count(value, found);
      editor.put(begin, at, '`' + result + '`');
    }
  } else {
    editor.count(value, found);
    editor.put(begin, at, '"' + text::escaped(result, "\\\"") + '"');
  }
  return at;
}

}  // namespace

void edit_nushell(text::Editor& editor, std::size_t begin, std::size_t end) {
  const std::string_view source = editor.text().substr(0, end);
  for (std::size_t at = begin; at < end;) {
    if (source[at] == '#') {
      editor.edit_plain(at, text::line_end(source, at));
      at = text::line_end(source, at);
    } else if (match::is_one_of(source[at], " \t\r\n;|()[]{},=^")) {
      ++at;
    } else {
      at = edit_nushell_token(editor, source, at);
    }
  }
}

}  // namespace paths_align::store::script
