#include "store/script/languages.h"

#include <algorithm>

#include "match/ascii.h"
#include "store/dialect/dialect.h"
#include "store/script/shell_quoting.h"
#include "support/text.h"

namespace paths_align::store::script {
namespace {

// Linux cut the line at 127 bytes before 5.1, and cuts it at 255 since.
constexpr std::size_t kPortableLineSize = 127;
constexpr std::size_t kLongestLine = 255;

// pip's form. To sh it runs Python on this file; to Python it is a string, which does nothing.
constexpr std::string_view kExecStart = "'''exec' ";
constexpr std::string_view kExecEnd = " \"$0\" \"$@\"\n' '''";

std::size_t next_line(std::string_view source, std::size_t at) {
  return std::min(source.find('\n', at), source.size() - 1) + 1;
}

std::string_view line_from(std::string_view source, std::size_t at) {
  return source.substr(at, text::line_end(source, at) - at);
}

// `python` in `/a/python -u`, in `"C:\a b\python.exe"` and in `/usr/bin/env -S A=1 python`.
std::string interpreter_in(std::string_view command) {
  std::string_view found;
  for (std::string_view word : split(command, ' ')) {
    if (word.empty() || word.starts_with('-') || text::holds_any(word, "=")) continue;
    if (!found.empty() && !found.starts_with("env") && !text::holds_any(word, "/\\")) continue;
    found = word.substr(word.find_last_of("/\\") + 1);
  }
  std::string name(found);
  std::erase_if(name, match::is_quote);
  if (ends_with_ignoring_case(name, ".exe")) name.resize(name.size() - 4);
  return name;
}

// In pip's form the script's own docstring is no longer its first statement. It is then lost to
// `__doc__`, and an import from `__future__` after it is an error.
bool needs_its_docstring(std::string_view body) {
  std::size_t at = 0;
  for (;; at = text::line_end(body, at)) {
    at = match::skip_while(body, at, [](char c) { return match::is_one_of(c, " \t\r\n\f"); });
    if (match::byte_at(body, at) != '#') break;
  }
  if (match::is_one_of(match::byte_at(body, at), "rRuU")) ++at;
  return match::is_one_of(match::byte_at(body, at), "\"'") &&
         (body.find("__future__") != std::string_view::npos ||
          body.find("__doc__") != std::string_view::npos);
}

// `env -S` splits its argument at blanks, and has these two escapes between single quotes.
std::string env_word(std::string_view word) {
  return is_bare_word(word) ? std::string(word) : '\'' + text::escaped(word, "\\'") + '\'';
}

class ShebangEdit {
 public:
  explicit ShebangEdit(text::Editor& editor)
      : editor_(editor),
        source_(editor.text()),
        begin_(match::skip_while(source_, 2, text::is_blank)),
        end_(text::line_end(source_, 0)),
        command_(source_.substr(begin_, end_ - begin_)),
        shebang_{interpreter_in(command_), end_} {}

  Shebang run() {
    if (edit_pip_form()) return shebang_;
    if (command_.starts_with("/usr/bin/env -S")) {
      edit_shell(editor_, begin_, end_, Shell::fish);  // whose quotes are those of `env -S`
      return shebang_;
    }
    value_.add(source_, begin_, end_);
    found_ = editor_.find(value_);
    if (found_) edit_line();
    return shebang_;
  }

 private:
  bool edit_pip_form() {
    std::size_t at = next_line(source_, 0);
    if (dialect::is_coding_line(line_from(source_, at))) at = next_line(source_, at);
    if (command_ != "/bin/sh" || !source_.substr(at).starts_with(kExecStart)) return false;
    const std::size_t close = source_.find("\n' '''", at);
    if (close == std::string_view::npos) return false;
    edit_shell(editor_, at, close, Shell::sh_in_python);
    shebang_ = {"python", text::line_end(source_, close + 1)};
    return true;
  }

  void edit_line() {
    // The system takes all up to the first blank as the program, and the rest as one argument.
    const match::Edit& first = found_.findings.front().head;
    const bool is_program = first.begin == 0;
    const std::string result = found_.result(value_);
    const std::size_t gap = result.find_first_of(" \t", is_program ? first.text.size() : 0);
    const std::string program = result.substr(0, gap);
    const std::string argument =
        result.substr(match::skip_while(result, program.size(), text::is_blank));
    const bool has_blank = is_program && text::holds_any(program, " \t");

    if (is_program && !program.starts_with('/')) {  // Windows, whose launchers read quotes
      if (!has_blank) return editor_.write(value_, found_, text::as_given);
      return replace_command('"' + program + '"' + result.substr(program.size()));
    }
    const std::size_t size = begin_ + result.size();
    if (!has_blank && size < kPortableLineSize)
      return editor_.write(value_, found_, text::as_given);
    if ((shebang_.interpreter.starts_with("python") || shebang_.interpreter.starts_with("pypy")) &&
        fits_in_python_string(result) && !needs_its_docstring(source_.substr(end_))) {
      return write_pip_form(program, argument);
    }
    if (!has_blank && size <= kLongestLine) return editor_.write(value_, found_, text::as_given);
    const std::string with_env =
        "/usr/bin/env -S " + env_word(program) + (argument.empty() ? "" : ' ' + env_word(argument));
    if (begin_ + with_env.size() <= kLongestLine && !text::holds_any(program, "=")) {
      return replace_command(with_env);
    }
    editor_.refuse(value_, found_, "the new path does not fit into a #! line");
  }

  void write_pip_form(const std::string& program, const std::string& argument) {
    std::string lines = std::string(kExecStart) + shell_word(program, Shell::sh_in_python);
    if (!argument.empty()) lines += ' ' + shell_word(argument, Shell::sh_in_python);
    lines += kExecEnd;
    // Python looks for the name of the encoding in the first two lines only.
    const std::size_t second = next_line(source_, 0);
    if (!dialect::is_coding_line(line_from(source_, second)))
      return replace_command("/bin/sh\n" + lines);
    replace_command("/bin/sh");
    shebang_.body = text::line_end(source_, second);
    editor_.put(shebang_.body, shebang_.body, '\n' + lines);
  }

  void replace_command(std::string command) {
    editor_.count(value_, found_);
    editor_.put(begin_, end_, std::move(command));
  }

  text::Editor& editor_;
  std::string_view source_;
  std::size_t begin_;  // of the command, after `#!`
  std::size_t end_;
  std::string_view command_;
  Shebang shebang_;
  text::Value value_;
  text::Matches found_;
};

}  // namespace

// `#![` starts a Rust file.
bool starts_with_shebang(std::string_view source) {
  return source.starts_with("#!") && !source.starts_with("#![");
}

Shebang edit_shebang(text::Editor& editor) {
  return starts_with_shebang(editor.text()) ? ShebangEdit(editor).run() : Shebang{};
}

}  // namespace paths_align::store::script
