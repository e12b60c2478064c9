#pragma once

#include <cstddef>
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

}  // namespace paths_align::store::script
