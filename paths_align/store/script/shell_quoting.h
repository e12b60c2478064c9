#pragma once

#include <cstddef>
#include <optional>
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

// Whether the text starts as a path does that only Windows has: `D:`, `\\host` or `~\`.
bool is_windows_path(std::string_view text);

// Turns a replacement in a word that read_shell() gave into one in `code`. The word keeps the
// quotes that it has, and nothing in it is touched from `limit` on.
match::Finding written_in_word(std::string_view code, const text::Value& word,
                               const match::Finding& finding, std::size_t limit, Shell shell);

// The same where cmd, PowerShell or Git Bash may read the word. Nothing if no form suits them all.
std::optional<match::Finding> written_for_windows(const text::Value& word, match::Finding finding,
                                                  std::size_t limit, bool is_program);

}  // namespace paths_align::store::script
