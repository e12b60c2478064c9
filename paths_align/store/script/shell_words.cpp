#include "store/script/shell_words.h"

#include <algorithm>

#include "match/ascii.h"

namespace paths_align::store::script {
namespace {

using match::is_one_of;

class WordReader {
 public:
  WordReader(std::string_view source, Shell shell) : source_(source), shell_(shell) {}

  ShellScript run() && {
    read_commands('\0');
    return std::move(script_);
  }

 private:
  static constexpr int kMaxNesting = 100;

  struct AwaitedDocument {
    std::string delimiter;
    HereDocument document;
  };

  char peek(std::size_t ahead = 0) const { return match::byte_at(source_, at_ + ahead); }
  bool has_more() const { return at_ < source_.size(); }
  bool is_sh() const { return shell_ != Shell::csh && shell_ != Shell::fish; }
  // There a backslash is a separator, and a backtick starts no command.
  bool is_windows() const { return shell_ == Shell::windows; }
  void take(Word& word, char quote) {
    word.value.add(source_, at_, at_ + 1, quote);
    ++at_;
  }
  void take_escaped(Word& word, char quote) {
    word.value.add_escape(at_, at_ + 2, source_.substr(at_ + 1, 1), quote);
    at_ += 2;
  }
  bool skip_continuation() {
    const std::size_t size = peek(1) == '\r' ? 3 : 2;
    if (is_windows() || peek() != '\\' || peek(size - 1) != '\n') return false;
    at_ += size;
    return true;
  }
  void expect_closer() {
    if (has_more()) {
      ++at_;
    } else {
      script_.is_understood = false;
    }
  }

  // Up to the `)` or the backtick that ends a substitution.
  void read_commands(char closer) {
    Command command;
    int open = 0;  // brackets, and `case` statements, whose patterns end in a lone `)`
    int cases = 0;
    bool awaits_file = false;
    const auto finish = [&] {
      if (command.words.empty()) return void(command = {});
      const std::string& first = command.words.front().value.text();
      cases += first == "case" ? 1 : first == "esac" ? -1 : 0;
      command.is_in_backticks = is_in_backticks_;
      command.is_captured = command.is_captured || closer != '\0';
      if (command.is_captured && !awaited_.empty()) awaited_.back().document.is_captured = true;
      script_.commands.push_back(std::exchange(command, {}));
    };
    while (has_more()) {
      const char c = peek();
      if (c == '`' && is_in_backticks_) {
        if (closer != '`') script_.is_understood = false;  // a `$(` in them is still open
        break;
      }
      if (skip_continuation()) continue;
      if (c == '#') {
        const std::size_t begin = std::exchange(at_, text::line_end(source_, at_));
        script_.comments.emplace_back(begin, at_);
      } else if (c == '(' && peek(1) == '(' && is_sh() && skip_arithmetic()) {
        continue;
      } else if (c == '<' && peek(1) == '<' && shell_ != Shell::fish) {
        read_here_operator(command);
      } else if (is_one_of(c, " \t\r<>")) {
        const bool copies_stream = peek(1) == '&' && is_one_of(c, "<>");
        awaits_file = awaits_file || is_one_of(c, "<>");
        command.is_captured = command.is_captured || (c == '>' && !copies_stream);
        at_ += copies_stream ? 2 : 1;
      } else if (is_one_of(c, ";&|()\n")) {
        command.is_captured = command.is_captured || (c == '|' && peek(1) != '|');
        finish();
        awaits_file = false;
        if (c == ')' && closer == ')' && open == 0 && cases <= 0) break;
        open = std::max(0, open + (c == '(' ? 1 : c == ')' ? -1 : 0));
        command.is_called = is_windows() && c == '&' && match::byte_at(source_, at_ - 1) != '&';
        ++at_;
        if (c == '\n') read_here_documents();
      } else {
        command.words.push_back(read_word());
        command.words.back().is_redirection = std::exchange(awaits_file, false);
      }
    }
    finish();
  }

  Word read_word() {
    Word word;
    read_unquoted(word, " \t\r\n;&|()<>");
    word.end = at_;
    return word;
  }

  void read_unquoted(Word& word, std::string_view enders) {
    while (has_more() && !is_one_of(peek(), enders) && !(peek() == '`' && is_in_backticks_)) {
      if (skip_continuation()) continue;
      if (peek() == '\'') {
        read_single_quoted(word);
      } else if (peek() == '"') {
        ++at_;
        read_double_quoted(word, '"');
      } else if (peek() == '$' && peek(1) == '\'' && is_sh()) {
        for (at_ += 2; has_more() && peek() != '\'';) {
          if (peek() != '\\')
            take(word, kDollarQuote);
          else
            at_ = text::add_backslash_escape(word.value, source_, at_, kDollarQuote);
        }
        expect_closer();
      } else if (peek() == '\\' && at_ + 1 < source_.size() && !match::is_alnum(peek(1)) &&
                 !is_windows()) {
        // Nobody escapes a letter: such a backslash is a separator of Windows.
        take_escaped(word, '\0');
      } else if (!read_expansion(word, '\0')) {
        take(word, '\0');
      }
    }
  }

  void read_single_quoted(Word& word) {
    const std::string_view escapable = shell_ == Shell::fish  ? "\\'"
                                       : shell_ == Shell::csh ? "!"
                                                              : "";
    for (++at_; has_more() && peek() != '\'';) {
      peek() == '\\' && is_one_of(peek(1), escapable) ? take_escaped(word, '\'') : take(word, '\'');
    }
    expect_closer();
  }

  void read_double_quoted(Word& word, char quote) {
    const std::string_view escapable = is_windows()            ? ""
                                       : is_sh()               ? "$`\"\\"
                                       : shell_ == Shell::fish ? "$\"\\"
                                                               : "!";
    while (has_more() && peek() != (quote == kQuotedDefault ? '}' : '"')) {
      if (skip_continuation()) continue;
      if (peek() == '\\' && is_one_of(peek(1), escapable)) {
        take_escaped(word, quote);
      } else if (peek() == '"') {
        ++at_;
        read_double_quoted(word, '"');
      } else if (!read_expansion(word, quote)) {
        take(word, quote);
      }
    }
    if (quote != kQuotedDefault) expect_closer();
  }

  bool read_expansion(Word& word, char quote) {
    if (peek() != '$' && (peek() != '`' || shell_ == Shell::fish || is_windows())) return false;
    if (++nesting_ > kMaxNesting) {
      script_.is_understood = false;
      take(word, quote);
    } else if (peek() == '`' || peek(1) == '(') {
      read_substitution(word, quote);
    } else {
      read_variable(word, quote);
    }
    --nesting_;
    return true;
  }

  void read_substitution(Word& word, char quote) {
    const std::size_t begin = at_;
    const char closer = source_[at_++] == '`' ? '`' : ')';
    if (closer == '`' || peek(1) != '(' || !skip_arithmetic()) {
      if (closer == ')') ++at_;
      const bool was_in_backticks = is_in_backticks_;
      is_in_backticks_ = is_in_backticks_ || closer == '`';
      read_commands(closer);
      is_in_backticks_ = was_in_backticks;
      expect_closer();
    }
    // In a Makefile's commands `$(HOME)` is a variable.
    const std::string_view code = source_.substr(begin, at_ - begin);
    word.value.add_escape(begin, at_, code == "$(HOME)" ? code : "$_", quote);
  }

  void read_variable(Word& word, char quote) {
    const bool has_braces = peek(1) == '{';
    const std::size_t name = at_ + (has_braces ? 2 : 1);
    const std::size_t end = match::skip_while(source_, name, match::is_in_variable_name);
    const bool follows_quote =
        match::is_quote(match::byte_at(word.value.text(), word.value.text().size() - 1));
    word.value.add(source_, at_, end, quote);
    at_ = end;
    const std::size_t colon = has_braces && peek() == ':' ? 1 : 0;
    const char operation = has_braces ? peek(colon) : '\0';
    if (end > name && operation != '+') {
      word.uses.push_back({source_.substr(name, end - name), quote != '\0', follows_quote});
    }
    if (!has_braces) return;
    if (is_one_of(operation, "-+=#") && end > name) {  // a path may start after it
      const std::size_t size = colon + (operation == '#' && peek(1) == '#' ? 2 : 1);
      word.value.add_escape(at_, at_ + size, "=", quote);
      at_ += size;
    }
    quote == '\0' ? read_unquoted(word, "}") : read_double_quoted(word, kQuotedDefault);
    word.value.add(source_, at_, at_ + 1, quote);
    expect_closer();
  }

  // In `((a << 1))` the `<<` starts no here-document.
  bool skip_arithmetic() {
    const std::string_view line = source_.substr(at_, 1024);
    const std::size_t end = line.find("))");
    if (end == std::string_view::npos || text::holds_any(line.substr(0, end), "\n\"'`") ||
        line.substr(0, end).find(" /") < line.substr(0, end).find(" / ")) {
      return false;
    }
    int open = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      open += line[i] == '(' ? 1 : line[i] == ')' ? -1 : 0;
      if (open > 0) continue;
      at_ += i + 1;
      return true;
    }
    return false;
  }

  void read_here_operator(const Command& command) {
    at_ += 2;
    if (peek() == '<') return void(++at_);  // a here-string is an ordinary word
    if (peek() == '-') ++at_;
    const std::size_t begin = at_ = match::skip_while(source_, at_, text::is_blank);
    std::string delimiter = read_word().value.text();
    const bool expands = !text::holds_any(source_.substr(begin, at_ - begin), "\"'\\");
    if (delimiter.starts_with('\\')) delimiter.erase(0, 1);
    awaited_.push_back(
        {std::move(delimiter),
         {{}, expands, false, command.words.empty() ? "" : command.words[0].value.text()}});
  }

  void read_here_documents() {
    for (auto& [delimiter, document] : std::exchange(awaited_, {})) {
      for (bool is_over = false; has_more() && !is_over;) {
        const std::size_t first = match::skip_all(source_, at_, '\t');
        const std::size_t end = std::min(source_.find('\n', at_), source_.size() - 1) + 1;
        is_over = source_.substr(first, text::line_end(source_, first) - first) == delimiter;
        Word line{std::move(document.body), {}};
        while (!is_over && at_ < end) {
          const bool is_escape = document.expands && peek() == '\\' && is_one_of(peek(1), "$`\\");
          is_escape ? take_escaped(line, '\0') : take(line, '\0');
        }
        document.body = std::move(line.value);
        at_ = end;
      }
      script_.here_documents.push_back(std::move(document));
    }
  }

  std::string_view source_;
  std::size_t at_ = 0;
  Shell shell_;
  ShellScript script_;
  std::vector<AwaitedDocument> awaited_;
  bool is_in_backticks_ = false;
  int nesting_ = 0;
};

}  // namespace

ShellScript read_shell(std::string_view source, Shell shell) {
  return WordReader(source, shell).run();
}

}  // namespace paths_align::store::script
