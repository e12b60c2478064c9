#include <utility>

#include "match/ascii.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/text/text_store.h"

namespace paths_align::store::text {
namespace {

constexpr Names kMarkdown = "*.md *.markdown *.mdc *.mdx";

Trust trust_in(std::string_view name) {
  const bool is_log = fits_any(name, "*.log *.out *.err *_history *.history pyvenv.cfg") ||
                      name.find(".log.") != std::string_view::npos;
  if (is_log || fits_any(name, "*.rst *.adoc *.org *.m3u *.m3u8 *.pls")) return Trust::history;
  // What looks like a whole value there is a command.
  if (fits_any(name, "Procfile* *justfile *.just")) return Trust::none;
  if (fits_any(name, "*.html *.htm")) return Trust::comment;
  return fits_any(name, "*.txt *.text README NOTES TODO NEWS CHANGES CHANGELOG") ? Trust::prose
                                                                                 : Trust::unknown;
}

// Fortran's compilers read no further. 0 for any other file.
std::size_t last_column_in(std::string_view name) {
  if (fits_any(name, "*.f *.for *.f77 *.ftn")) return 72;
  return fits_any(name, "*.f90 *.f95 *.f03 *.f08") ? 132 : 0;
}

// An agent's import, `@/a/notes.md`, ends at the first space that has no backslash.
void edit_with_imports(Editor& editor, std::size_t begin, std::size_t end) {
  const std::string_view source = editor.text().substr(0, editor.paths_hold_any(" ") ? end : 0);
  for (auto at = source.find('@', begin); at < end; at = source.find('@', begin)) {
    const std::size_t start = begin + source.substr(begin, at - begin).rfind('\n') + 1;
    editor.edit_plain(std::exchange(begin, line_end(source, at)), start);
    const Value line = verbatim(source, start, begin);
    Matches found = editor.find(line);
    for (match::Finding& finding : found.findings) {
      if (match::byte_at(line.text(), finding.path_begin() - 1) == '@' && !finding.is_escaped &&
          !match::is_quote(match::byte_at(line.text(), finding.path_begin() - 2))) {
        finding.head.text = escaped(finding.head.text, " ");
      }
    }
    editor.write(line, found, as_given);
  }
  editor.edit_plain(begin, end);
}

// The target of `[plan]: /a` is written as that of `[plan](/a)`, so the rules are shown that form.
void edit_markdown(Editor& editor) {
  const std::string_view source = editor.text();
  std::size_t done = 0;
  for (auto at = source.find("]: "); at < source.size() && !editor.is_listing();) {
    const std::size_t line = source.rfind('\n', at) + 1;
    const std::size_t end = line_end(source, at);
    if (source[line] == '[' && source[line + 1] != '^' && source.find(']', line) == at) {
      edit_with_imports(editor, std::exchange(done, end), line);
      Value link = verbatim(source, line, at + 1);
      link.add_escape(at + 1, at + 3, "(");
      link.add(source, at + 3, end);
      editor.write(link, editor.find(link), as_given);
    }
    at = source.find("]: ", end);
  }
  edit_with_imports(editor, done, source.size());
}

// In GTK's bookmarks a label may follow each URI, which has no bare space.
void edit_bookmarks(Editor& editor) {
  const std::string_view source = editor.text();
  for (std::size_t at = 0; at < source.size(); at = line_end(source, at) + 1) {
    const std::string_view line = source.substr(0, line_end(source, at));
    const std::size_t label =
        line.substr(at).starts_with("file:///") ? line.find(' ', at) : line.npos;
    editor.edit_plain(at, std::min(label, line.size()), Trust::unknown);
    editor.edit_plain(label, line.size());
  }
}

}  // namespace

bool claims_plain(Input& input) {
  return fits_any(input.name(), kMarkdown) || is_named(input, "*.rst *.ini pyvenv.cfg");
}

std::unique_ptr<Store> make_plain_store(const Policy& policy) {
  const auto edit = [](Editor& editor, const Input& input) {
    const bool is_refused = editor.policy().reads_as_text;
    if (!is_refused && fits_any(input.name(), kMarkdown)) return edit_markdown(editor);
    if (is_named(input, "*bookmarks") && input.head().starts_with("file:///"))
      return edit_bookmarks(editor);
    const Trust trust = is_refused ? Trust::none : trust_in(input.name());
    if (trust != Trust::history && !editor.is_listing())
      editor.heed_counts(last_column_in(input.name()));
    editor.edit_plain(0, editor.text().size(), trust);
  };
  return make_store(policy, edit, {.streams = true, .may_be_binary = true});
}

}  // namespace paths_align::store::text
