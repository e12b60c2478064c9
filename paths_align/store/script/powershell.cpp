#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "store/script/languages.h"
#include "support/text.h"

namespace paths_align::store::script {
namespace {

constexpr std::string_view kEndsBareWord = " \t\r\n;|(){}&,<>\"'";

// PowerShell takes typographic quotes for plain ones.
std::string in_powershell_single(std::string_view piece) {
  const std::string out = text::escaped(piece, "'", '\'');
  return replaced(replaced(out, "‘", "‘‘"), "’", "’’");
}

std::string in_powershell_double(std::string_view piece) {
  const std::string out = text::escaped(piece, "`$\"", '`');
  return replaced(replaced(out, "“", "`“"), "”", "`”");
}

class PowerShellEdit {
 public:
  PowerShellEdit(text::Editor& editor, std::size_t begin, std::size_t end)
      : editor_(editor), source_(editor.text().substr(0, end)), at_(begin) {}

  void run() {
    while (at_ < source_.size()) {
      const char c = source_[at_];
      if (c == '#' || is_at("<#")) {
        const std::size_t end = c == '#' ? text::line_end(source_, at_) : find("#>");
        editor_.edit_plain(at_, end);
        at_ = end + (c == '#' ? 0 : 2);
      } else if (is_at("@'") || is_at("@\"")) {
        edit_here_string();
      } else if (c == '\'' || c == '"') {
        edit_string(c);
        starts_command_ = false;
      } else if (is_at("`\n") || is_at("`\r")) {
        at_ += is_at("`\r\n") ? 3 : 2;
      } else if (match::is_one_of(c, " \t\r\n;|({=&)},<>")) {
        if (!text::is_blank(c)) starts_command_ = match::is_one_of(c, "\r\n;|({=") || is_at("&&");
        at_ += is_at("&&") ? 2 : 1;
      } else {
        edit_bare_word();
        starts_command_ = false;
      }
    }
  }

 private:
  bool is_at(std::string_view sign) const { return source_.substr(at_).starts_with(sign); }
  std::size_t find(std::string_view sign) const {
    return std::min(source_.find(sign, at_), source_.size());
  }

  // Adds the next character, which a backtick may escape.
  void take(text::Value& value) {
    const char next = match::byte_at(source_, at_ + 1);
    if (source_[at_] == '`' && next != '\0') {
      value.add_escape(at_, at_ + 2, match::is_one_of(next, "nrt") ? "\n" : std::string(1, next));
      ++at_;
    } else {
      value.add(source_, at_, at_ + 1);
    }
    ++at_;
  }

  void edit_string(char mark) {
    text::Value value;
    for (++at_; at_ < source_.size();) {
      const std::string_view curly = source_.substr(at_, 3);
      const std::string_view sign =
          mark == '\'' && (curly == "‘" || curly == "’") ? curly : std::string_view(&mark, 1);
      if (is_at(sign) && source_.substr(at_ + sign.size()).starts_with(sign)) {
        value.add_escape(at_, at_ + 2 * sign.size(), sign);
        at_ += 2 * sign.size();
      } else if (source_[at_] == mark) {
        break;
      } else if (mark == '"') {
        take(value);
      } else {
        value.add(source_, at_, at_ + 1);
        ++at_;
      }
    }
    ++at_;
    editor_.write(value, editor_.find(value),
                  mark == '"' ? in_powershell_double : in_powershell_single);
  }

  void edit_here_string() {
    const char mark = source_[at_ + 1];
    at_ += 2;
    const std::size_t end = find(std::string{'\n', mark, '@'});
    if (mark == '\'') {
      editor_.edit_plain(at_, end);
    } else {
      text::Value value;
      while (at_ < end) take(value);
      editor_.write(value, editor_.find(value), in_powershell_double);
    }
    at_ = end + 3;
  }

  void edit_bare_word() {
    const std::size_t begin = at_;
    text::Value value;
    bool is_in_braces = false;  // of `${env:HOME}`
    do {
      is_in_braces = is_at("${") || (is_in_braces && !is_at("}") && !is_at("\n"));
      take(value);
    } while (at_ < source_.size() &&
             (is_in_braces || !match::is_one_of(source_[at_], kEndsBareWord)));
    const text::Matches found = editor_.find(value);
    if (!found) return;
    const std::string result = found.result(value);
    if (!found.adds_any(" \t;|(){}&,<>\"'`$#@") && result.find("\xE2\x80") == std::string::npos) {
      return editor_.write(value, found, text::as_given);
    }
    // Between quotes, only some commands would take `~` for the home folder.
    if (result.starts_with('~') && result.find("\xE2\x80") == std::string::npos) {
      return editor_.write(value, found, [](std::string_view piece) {
        return text::escaped(piece, std::string(kEndsBareWord) + "`$#@", '`');
      });
    }
    // Variables in the word work between double quotes as well. A program in quotes is a mere
    // string, unless `&` calls it.
    const std::size_t path = value.file_begin(found.findings.front().path_begin());
    const bool is_named = source_[begin] == '-' && source_[path - 1] == ':';  // `-Path:C:\x`
    const std::size_t open = is_named ? path : begin;
    editor_.put(open, open, starts_command_ ? "& \"" : "\"");
    editor_.write(value, found, in_powershell_double);
    editor_.put(at_, at_, "\"");
  }

  text::Editor& editor_;
  std::string_view source_;
  std::size_t at_;
  bool starts_command_ = true;
};

}  // namespace

void edit_powershell(text::Editor& editor, std::size_t begin, std::size_t end) {
  PowerShellEdit(editor, begin, end).run();
}

}  // namespace paths_align::store::script
