#pragma once

#include <cstddef>
#include <cstdint>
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
};

void edit_shell(text::Editor& editor, std::size_t begin, std::size_t end, Shell shell);
void edit_python(text::Editor& editor, std::size_t begin, std::size_t end);
void edit_nushell(text::Editor& editor, std::size_t begin, std::size_t end);
void edit_powershell(text::Editor& editor, std::size_t begin, std::size_t end);

// These take the whole text.
void edit_batch(text::Editor& editor);
void edit_dotenv(text::Editor& editor);

// Whether a line, if it is the first or the second, names the encoding of a Python file.
bool is_coding_line(std::string_view line);

}  // namespace paths_align::store::script
