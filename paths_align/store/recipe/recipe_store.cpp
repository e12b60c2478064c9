#include <algorithm>
#include <string>
#include <utility>

#include "match/ascii.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/script/languages.h"
#include "store/text/text_store.h"
#include "support/lists.h"
#include "support/text.h"

// A path in a Makefile is read by make, or by a shell, or by both, and each wants other escapes.
// Only in a rule's commands is it plain which. Elsewhere a new path is written only where it needs
// none, and otherwise the program that generated the file must run again.
namespace paths_align::store::recipe {
namespace {

using match::byte_at;

bool is_cmake_script(const Input& input) { return is_named(input, "*.cmake CMakeLists.txt"); }

bool is_makefile(const Input& input) { return is_named(input, "Makefile GNUmakefile *.mk"); }

// A `.d` file may also be a program in D.
bool lists_dependencies(const Input& input) {
  if (!is_named(input, "*.d")) return false;
  const std::string_view line = input.head().substr(0, input.head().find('\n'));
  return line.find(": ") != std::string_view::npos || line.ends_with('\\') || line.ends_with(':');
}

// The line without the escapes of make and Ninja, so that an old path with a blank is found.
text::Value unescaped_line(std::string_view block, std::size_t begin, std::size_t end) {
  text::Value value;
  char quote = '\0';
  for (std::size_t at = begin; at < end; ++at) {
    const std::size_t sign = match::skip_while(
        block.substr(0, end), at, [](char c) { return c != '\\' && c != '$' && c != '"'; });
    value.add(block, at, sign, quote);
    if ((at = sign) == end) break;
    const char next = at + 1 < end ? block[at + 1] : '\0';
    if ((block[at] == '\\' && match::is_one_of(next, " #&'$()")) ||
        (block[at] == '$' && match::is_one_of(next, " :$"))) {
      // The shell's escape may stand before make's.
      const std::size_t size = block.substr(at).starts_with("\\$$") && at + 2 < end ? 3 : 2;
      value.add_escape(at, at + size, {&next, 1}, quote);
      at += size - 1;
      continue;
    }
    if (block[at] == '"') quote = quote == '\0' ? '"' : '\0';
    value.add(block, at, at + 1, quote);
  }
  return value;
}

bool needs_new_quoting(std::string_view block, const text::Value& line, const text::Matches& found,
                       bool is_cmake) {
  return std::ranges::any_of(found.findings, [&](const match::Finding& finding) {
    if (text::is_portable_path(finding.head.text) && finding.tail.empty()) return false;
    const text::Matches one{{finding}, {}};
    if (is_cmake && line.quote_at(finding.head.begin) != '\0') {
      // A blank is harmless in a string that is only a path, but not in a string of flags.
      const bool is_whole = match::is_one_of(byte_at(line.text(), finding.head.begin - 1), "\";");
      return one.brings_any(line, is_whole ? "\"\\$;" : text::kShellSigns);
    }
    const std::size_t begin = line.file_begin(finding.head.begin);
    const std::size_t stored_size = line.file_end(finding.head.end) - begin;
    const bool had_escapes = stored_size != finding.head.end - finding.head.begin;
    if (had_escapes && byte_at(block, begin + 1) != '$') return one.adds_any(text::kShellSigns);
    if (had_escapes) return one.adds_any(replaced(text::kShellSigns, "\\", ""));
    return one.brings_any(line, text::kShellSigns) || one.brings_any(line, "%=:");
  });
}

// Follows the lines of a Makefile, to tell a rule's commands from other lines that start with a
// tab.
class RuleTracker {
 public:
  bool starts_command(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (std::exchange(is_continued_, line.ends_with('\\'))) return false;
    if (line.starts_with('\t')) return is_in_rule_;
    if (!line.empty() && !line.starts_with('#')) {
      is_in_rule_ =
          line.find(':') != std::string_view::npos && line.find('=') == std::string_view::npos;
    }
    return false;
  }

 private:
  bool is_in_rule_ = false;
  bool is_continued_ = false;
};

// Quotes the paths of a command for the shell. False if make itself would read any of them.
bool quote_command(const text::Editor& editor, const text::Value& line, text::Matches& found) {
  const auto is_in_function = [&](const match::Finding& finding) {
    const std::string_view before = std::string_view(line.text()).substr(0, finding.head.begin);
    const auto count = [before](char c) { return std::ranges::count(before, c); };
    return count('(') != count(')') || count('{') != count('}');
  };
  return !editor.paths_hold_any("$\n") && std::ranges::none_of(found.findings, is_in_function) &&
         script::quote_as_command(editor, line, found);
}

void edit_recipe(text::Editor& editor, const Input& input) {
  const std::string_view block = editor.text();
  const bool is_cmake = is_cmake_script(input);
  RuleTracker rules;
  for (std::size_t at = 0, end = 0; at < block.size(); at = end + 1) {
    end = std::min(block.find('\n', at), block.size());
    const bool is_command = rules.starts_command(block.substr(at, end - at));
    if (!editor.is_listing() && !editor.may_matter(block.substr(at, end - at))) continue;
    if (block[at] == '#' || editor.is_listing()) {
      editor.edit_plain(at, end);
      continue;
    }
    const text::Value line = unescaped_line(block, at, end);
    text::Matches found = editor.find(line);
    if (needs_new_quoting(block, line, found, is_cmake)) {
      const bool has_escapes = line.text().size() != end - at;
      if (is_command && is_makefile(input) && !has_escapes && quote_command(editor, line, found)) {
        editor.write(line, found, text::as_given);
        continue;
      }
      editor.refuse(line, found, "the new path needs quotes, and a build file has several kinds");
      continue;
    }
    if (!contains(block.substr(at, end - at), "$:")) {
      editor.write(line, found, text::as_given);
      continue;
    }
    for (const match::Finding& finding : found.findings) {
      // Ninja escapes the colon of a drive where it would end a list of outputs.
      const bool escapes_colon =
          block.substr(line.file_begin(finding.head.begin) + 1).starts_with("$:");
      editor.write(line, {{finding}, {}}, [escapes_colon](std::string_view piece) {
        return text::escaped(piece, escapes_colon ? ":" : "", '$');
      });
    }
  }
}

// CMake refuses to generate anything while its cache names another folder, so this is always
// rewritten. Its values have no escapes, but flags go into commands as they are.
void edit_cache(text::Editor& editor) {
  const std::string_view block = editor.text();
  for (std::size_t at = 0, end = 0; at < block.size(); at = end + 1) {
    end = text::line_end(block, at);
    const std::size_t equals = block.substr(0, end).find('=', at);
    if (equals == std::string_view::npos || match::is_one_of(block[at], "#/")) {
      editor.edit_plain(at, end);
      continue;
    }
    const text::Value value = text::verbatim(block, equals + 1, end);
    text::Matches found = editor.find(value);
    const std::string_view key = block.substr(at, equals - at);
    const bool is_flags = key.starts_with("CMAKE_") && key.find("_FLAGS") != std::string_view::npos;
    if (found && is_flags && !script::quote_as_command(editor, value, found)) {
      editor.refuse(value, found, "the new path needs quotes that cannot be added safely");
    } else {
      editor.write(value, found, text::as_given);
    }
  }
}

void edit(text::Editor& editor, const Input& input) {
  is_named(input, "CMakeCache.txt") ? edit_cache(editor) : edit_recipe(editor, input);
}

}  // namespace

bool claims(Input& input) {
  return is_cmake_script(input) || is_makefile(input) || lists_dependencies(input) ||
         is_named(input, "CMakeCache.txt Makefile2 *.make *.ninja *.pc *.rsp") ||
         (is_named(input, "link.txt") && is_below(input, "CMakeFiles"));
}

std::unique_ptr<Store> make_store(const Policy& policy) {
  return text::make_store(policy, edit, {.streams = true});
}

}  // namespace paths_align::store::recipe
