#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "store/script/shell_words.h"

// What becomes of a word after the shell has read it.
namespace paths_align::store::script {

// What one word is to its command.
struct Role {
  enum Kind : std::uint8_t {
    program,
    argument,
    whole,       // variables in it are not split at blanks, as in an assignment
    script,      // a shell reads it again, as after `eval` or `sh -c`
    maybe_code,  // it may be a program in another language, as after `sed` or `python -c`
    code,        // part of a command for another shell, whose words cannot be told apart here
    remote,      // likewise, and on another machine
  };

  Kind kind = argument;
  std::string_view assigns;  // the variable that gets its text
  bool is_printed = false;
  bool continues_line = false;  // `echo` has printed other words before it
};

// One for each word.
std::vector<Role> roles_in(const Command& command);

// The variables whose text reaches a place where the shell splits it at blanks, as `D` does in
// `E="$D/x"; cd $E`. Each comes with the name as it stands in that place.
using SplitVariables = std::map<std::string_view, std::string_view>;
SplitVariables split_variables(const ShellScript& script);

}  // namespace paths_align::store::script
