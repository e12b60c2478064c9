#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "match/finding.h"
#include "match/matcher.h"
#include "store/script/languages.h"

// The one reader of shell code, whether that is a script, a hook or a line of another file.
namespace paths_align::store::script {

// An old path that stays, because the code would no longer run.
struct Obstacle {
  match::Finding finding;  // its head only says where the path stands
  std::string why;
  std::size_t cause = std::string_view::npos;  // where a variable is used, which `why` goes on from
};

// Offsets are those of the code.
struct ShellPaths {
  // In order. Replacements have their quotes and escapes, and near misses are among them.
  std::vector<match::Finding> findings;
  std::vector<Obstacle> obstacles;
};

// A path is sought in each word as the shell will see it.
ShellPaths find_in_shell(const match::Matcher& rules, std::string_view code, Shell shell);

// The values that a script gives to a variable, without their quotes.
std::vector<std::string> values_given(std::string_view code, std::string_view variable);

}  // namespace paths_align::store::script
