#pragma once

#include <string>
#include <string_view>

#include "store/script/languages.h"
#include "store/text/editor.h"

// Writing text into a shell's word, so that the shell reads exactly that text.
namespace paths_align::store::script {

// Whether the text means itself with no quotes around it.
bool is_bare_word(std::string_view word);

// A whole word, in quotes if it needs them.
std::string shell_word(std::string_view word, Shell shell);

// Whether shell_word() gives text that may stand between Python's `'''` marks.
bool fits_in_python_string(std::string_view word);

// Writes what was found in a word that read_shell() gave, keeping the quotes that it has.
void write_in_word(text::Editor& editor, const text::Value& word, const text::Found& found,
                   Shell shell);

}  // namespace paths_align::store::script
