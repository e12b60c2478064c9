#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/text/editor.h"

// Each function edits the part of the editor's text from `begin` to `end` as code of one language.
// Comments are plain text. A path that cannot be written so that the code still runs is refused.
namespace paths_align::store::script {

enum class Shell : std::uint8_t {
  sh,  // with bash, zsh and the like
  csh,
  fish,
  sh_in_python,  // pip's line, which Python reads as a string: it can have no backslash
  any,           // a command in a setting: for sh, or on Windows perhaps for cmd or PowerShell
  windows,       // such a command that has a Windows path
};

// What Editor::find() is for a value that a shell runs, such as a script of package.json or a line
// of a crontab. The result has its quotes, so Editor::write() adds only the file's own escapes. A
// path that cannot be quoted is refused here. Without an Editor, use find_in_shell().
text::Matches find_in_command(text::Editor& editor, const text::Value& command,
                              Shell shell = Shell::any, std::string pointer = {});
// The same for a value that has been through Editor::find(), whose result it replaces. False, with
// nothing refused yet, if a path cannot be quoted.
bool quote_as_command(const text::Editor& editor, const text::Value& command, text::Matches& found);

void edit_shell(text::Editor& editor, std::size_t begin, std::size_t end, Shell shell);
void edit_nushell(text::Editor& editor, std::size_t begin, std::size_t end);
void edit_powershell(text::Editor& editor, std::size_t begin, std::size_t end);

// These take the whole text.
void edit_batch(text::Editor& editor);
void edit_dotenv(text::Editor& editor);

// The `#!` line, which names the program that runs a script. The system allows no quotes in it.

struct Shebang {
  std::string interpreter;  // its bare name, such as `python3`; empty if there is no such line
  std::size_t body = 0;     // where the script's own language begins
};

bool starts_with_shebang(std::string_view source);

// Edits the line so that the script still starts, or the lines that stand in for it in pip's form.
Shebang edit_shebang(text::Editor& editor);

}  // namespace paths_align::store::script
