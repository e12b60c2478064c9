#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/script/languages.h"
#include "store/text/value.h"

// Splits a shell script into the words of its commands, as the shell would.
namespace paths_align::store::script {

// What a Value's quote_at() may be besides none, `'` and `"`.
inline constexpr char kDollarQuote = '$';    // `$'…'`
inline constexpr char kQuotedDefault = '{';  // `"${NAME:-…}"`

struct VariableUse {
  std::string_view name;
  bool is_quoted;
  bool follows_quote;  // one that is part of the word, for a second shell to read
};

struct Word {
  text::Value value;  // without its quotes; variables stand as they are written
  std::vector<VariableUse> uses;
  std::size_t end = 0;
  bool is_redirection = false;  // it follows `<` or `>`, and so is not the program's
};

struct Command {
  std::vector<Word> words;
  bool is_in_backticks = false;
  bool is_captured = false;  // what it prints goes into a file, a pipe or another word
  bool is_called = false;    // by PowerShell's `&`, after which a program may have quotes
};

struct HereDocument {
  text::Value body;
  bool expands = false;      // its delimiter had no quotes
  bool is_captured = false;  // as its Command
  std::string program;
};

struct ShellScript {
  std::vector<Command> commands;
  std::vector<HereDocument> here_documents;
  std::vector<std::pair<std::size_t, std::size_t>> comments;
  // False if a quote or a bracket was never closed. The words may then be wrong.
  bool is_understood = true;
};

ShellScript read_shell(std::string_view source, Shell shell);

// What becomes of a word after the shell has read it.

// What one word is to its command.
struct Role {
  enum Kind : std::uint8_t {
    program,
    argument,
    whole,        // variables in it are not split at blanks, as in an assignment
    script,       // a shell reads it again, as after `eval` or `sh -c`
    maybe_code,   // it may be a program in another language, as after `sed` or `python -c`
    code,         // part of a command for another shell, whose words cannot be told apart here
    remote,       // likewise, and on another machine
    remote_file,  // `host:/path`, as scp and rsync take it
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
