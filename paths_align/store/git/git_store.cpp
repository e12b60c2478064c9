#include <string>
#include <utility>

#include "match/ascii.h"
#include "store/git/config.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/script/languages.h"
#include "store/text/text_store.h"
#include "support/text.h"

namespace paths_align::store::git {
namespace {

// Git gives the values of these settings to a shell, and any value that starts with `!`.
bool is_command(std::string_view name) {
  return fits_any(
      name,
      "pager.* *command *cmd *editor *pager *helper *clean *smudge *process *textconv "
      "*driver *external *fsmonitor *difffilter *hook *tunnel *.uploadpack *.receivepack");
}

// Reads from `at` to a comment or the end of the line, and moves there. Quotes may open and close
// anywhere in a value.
text::Value read_value(std::string_view source, std::size_t& at, bool is_subsection) {
  text::Value value;
  char quote = is_subsection ? '"' : '\0';
  while (at < source.size() && !match::is_line_break(source[at])) {
    const char c = source[at];
    // A run of blanks is asked about once.
    if (quote == '\0' && !(text::is_blank(c) && text::is_blank(match::byte_at(source, at - 1)))) {
      const char after_blanks =
          match::byte_at(source, match::skip_while(source, at, text::is_blank));
      if (match::is_one_of(after_blanks, {"#;\r\n\0", 5})) break;
    }
    if (c == '"') {
      ++at;
      if (is_subsection) break;
      quote = quote == '\0' ? '"' : '\0';
    } else if (c == '\\' && match::is_line_break(match::byte_at(source, at + 1))) {
      at += source.substr(at + 1).starts_with("\r\n") ? 3 : 2;
    } else if (c == '\\') {
      at = text::add_backslash_escape(value, source, at, quote);
    } else {
      value.add(source, at, at + 1, quote);
      ++at;
    }
  }
  return value;
}

void edit_value(text::Editor& editor, text::Value value, std::string_view name) {
  // To git, a colon before the first slash ends a host's name.
  const std::string_view url = value.text();
  const std::size_t colon = url.find_first_of(":/\\");
  if (name.ends_with("url") && colon > 1 && match::byte_at(url, colon) == ':' &&
      !url.starts_with("file:"))
    return;
  const bool runs = value.text().starts_with('!') || is_command(name);
  // Git takes a helper that begins with neither a path nor `!` for one of its own commands.
  const bool needs_mark = name.starts_with("credential.") && runs && !value.text().starts_with('!');
  if (value.text().starts_with('!')) value.remove_prefix(1);
  // Even on Windows it is git's own sh that runs them.
  const text::Matches found =
      runs ? script::find_in_command(editor, value, script::Shell::sh) : editor.find(value);
  for (const match::Finding& finding : found.findings) {
    const bool was_quoted = value.quote_at(finding.head.begin) != '\0';
    const bool ends_quoted = value.quote_at(finding.head.end - 1) != '\0';
    bool is_head = true;
    editor.write(value, {{finding}, {}}, [&](std::string_view piece) {
      std::string out = replaced(text::escaped(piece, "\\\""), "\t", "\\t");
      if (!std::exchange(is_head, false)) return out;
      if (needs_mark && finding.head.begin == 0 && text::holds_any(piece.substr(0, 1), "\"'"))
        out.insert(0, 1, '!');
      if (!was_quoted && (text::holds_any(piece, "#;") || piece.ends_with(' ')))
        out.insert(0, 1, '"').push_back('"');
      return was_quoted == ends_quoted ? out : out + '"';
    });
  }
}

void edit(text::Editor& editor, const Input& /*input*/) {
  for (Part& part : read_config(editor.text())) {
    if (part.kind == Part::comment) {
      editor.edit_plain(part.begin, part.end);
    } else {
      edit_value(editor, std::move(part.value), part.key);
    }
  }
}

}  // namespace

std::vector<Part> read_config(std::string_view source) {
  std::vector<Part> parts;
  std::string section;
  for (std::size_t at = 0; at < source.size();) {
    at = match::skip_while(source, at, [](char c) { return match::is_one_of(c, " \t\r\n]"); });
    const std::size_t begin = at;
    at = match::skip_while(source, at, [](char c) { return !match::is_one_of(c, "=\"#;]\r\n"); });
    const std::string_view words = source.substr(begin, at - begin);
    const std::string name = match::lowered(words.substr(0, words.find_first_of(" \t")));
    if (text::holds_any(name, "[")) section = name.substr(name.find('[') + 1);
    const char sign = match::byte_at(source, at);
    Part part{.begin = at};
    if (sign == '"') {  // `[includeIf "gitdir:/a/"]`
      part.kind = Part::subsection;
      part.value = read_value(source, ++at, true);
      section += '.' + part.value.text();
    } else if (sign == '=') {
      part.begin = at = match::skip_while(source, at + 1, text::is_blank);
      part.value = read_value(source, at, false);
      part.key = (section + '.').append(name);
    } else if (sign == '#' || sign == ';') {
      part.kind = Part::comment;
      at = text::line_end(source, at);
    } else {
      continue;
    }
    part.end = at;
    parts.push_back(std::move(part));
  }
  return parts;
}

bool claims(Input& input) {
  if (is_named(input, "*gitconfig .gitconfig* .gitmodules config.worktree")) return true;
  return is_named(input, "config") &&
         (input.head().starts_with("[core]") || is_below(input, ".git") ||
          input.path().ends_with("/git/config"));
}

std::unique_ptr<Store> make_store(const Policy& policy) { return text::make_store(policy, edit); }

}  // namespace paths_align::store::git
