#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "store/text/editor.h"

// The `#!` line, which names the program that runs a script. The system allows no quotes in it.
namespace paths_align::store::script {

struct Shebang {
  std::string interpreter;  // its bare name, such as `python3`; empty if there is no such line
  std::size_t body = 0;     // where the script's own language begins
};

bool starts_with_shebang(std::string_view source);

// Edits the line so that the script still starts, or the lines that stand in for it in pip's form.
Shebang edit_shebang(text::Editor& editor);

}  // namespace paths_align::store::script
