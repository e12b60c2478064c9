#include <string>
#include <utility>

#include "match/path.h"
#include "store/script/languages.h"
#include "store/script/shell_paths.h"
#include "store/script/shell_words.h"

namespace paths_align::store::script {

text::Matches find_in_command(text::Editor& editor, const text::Value& command, Shell shell,
                              std::string pointer) {
  if (editor.is_listing()) {
    const ShellScript script = read_shell(command.text(), shell);
    for (const auto& [begin, end] : script.comments)
      editor.edit_plain(command.file_begin(begin), command.file_end(end));
    for (const Command& each : script.commands) {
      for (const Word& whole : each.words) {
        text::Value word = whole.value;
        if (!match::begins_like_path(word.text())) word.remove_prefix(word.text().find('=') + 1);
        editor.find(word);
      }
    }
    return {};
  }
  ShellPaths paths = find_in_shell(editor.rules(), command.text(), shell);
  for (const auto& [finding, why, cause] : paths.obstacles) {
    const std::string start =
        cause == std::string_view::npos
            ? ""
            : "the new path would be split at " + editor.position(command.file_begin(cause)) + ", ";
    editor.refuse(command, editor.sift(command, {&finding, 1}), start + why);
  }
  return editor.sift(command, paths.findings, std::move(pointer));
}

bool quote_as_command(const text::Editor& editor, const text::Value& command,
                      text::Matches& found) {
  ShellPaths paths = find_in_shell(editor.rules(), command.text(), Shell::any);
  if (!paths.obstacles.empty()) return false;
  std::erase_if(paths.findings, [](const match::Finding& each) { return !each.replaces(); });
  found.findings = std::move(paths.findings);
  return true;
}

void edit_shell(text::Editor& editor, std::size_t begin, std::size_t end, Shell shell) {
  const text::Value code = text::verbatim(editor.text(), begin, end);
  editor.write(code, find_in_command(editor, code, shell), text::as_given);
}

}  // namespace paths_align::store::script
