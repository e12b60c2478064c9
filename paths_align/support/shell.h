#pragma once

#include <string>
#include <vector>
#include "os/process.h"

namespace paths_align {

// One printable line that a shell turns back into exactly these words. On Windows it suits both
// cmd and PowerShell, unless a word has a character that one of them expands inside double quotes;
// then it is for PowerShell.
std::string command_line(const std::vector<std::string>& words, bool windows = os::is_windows());

}  // namespace paths_align
