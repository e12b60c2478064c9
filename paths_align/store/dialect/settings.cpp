// The dialects that are read a line at a time.
#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "store/dialect/dialect.h"
#include "store/input.h"
#include "store/script/languages.h"
#include "support/text.h"

namespace paths_align::store::dialect {
namespace {

using match::byte_at;
using match::is_one_of;
using match::skip_while;
using text::find_unescaped;
using text::is_blank;
using text::Trust;
using text::Use;
using text::Value;

struct Word {
  Value value;
  std::size_t begin = 0;  // in the file
  std::size_t end = 0;
  bool has_quotes = false;
};

class SettingsReader {
 public:
  SettingsReader(text::Editor& editor, const Dialect& dialect)
      : editor_(editor), source_(editor.text()), dialect_(dialect) {}

  void edit() {
    for (std::size_t at = 0, end = 0; at < source_.size(); at = end + 1) {
      at = skip_while(source_, at, is_blank);
      end = text::line_end(source_, at);
      if (is_comment(source_.substr(at))) {
        editor_.edit_plain(at, end);
        continue;
      }
      while (dialect_.layout == Layout::settings && is_continued(at, end))
        end = text::line_end(source_, end + (source_.substr(end).starts_with("\r\n") ? 2 : 1));
      const std::uint64_t mentions = editor_.mentions();
      edit_line(at, end);
      // The path may be a key, or have lone backslashes that the reader takes for escapes.
      if (editor_.mentions() == mentions && !editor_.is_listing())
        editor_.edit_plain(at, end, Trust::code);
    }
  }

 private:
  bool is_comment(std::string_view text) const {
    for (std::string_view marks = dialect_.comments; !marks.empty();) {
      if (text.starts_with(take_until(marks, ' '))) return true;
    }
    return false;
  }

  bool is_continued(std::size_t begin, std::size_t end) const {
    std::size_t first = end;
    while (first > begin && source_[first - 1] == '\\') --first;
    return end < source_.size() && (end - first) % 2 == 1;
  }

  void edit_line(std::size_t begin, std::size_t end) {
    while (end > begin + 1 && is_blank(source_[end - 1]) && source_[end - 2] != '\\') --end;
    const std::string_view line = source_.substr(0, end);
    if (dialect_.layout == Layout::words)
      return edit_words(text::verbatim(line, begin, end), false);
    const std::size_t key_end = find_unescaped(line, begin, "=: \t");
    const std::string_view key = line.substr(begin, key_end - begin);
    const std::size_t sign = skip_while(line, key_end, is_blank);
    const bool has_sign = is_one_of(byte_at(line, sign), "=:");
    const std::size_t first = has_sign ? skip_while(line, sign + 1, is_blank) : sign;
    if (dialect_.layout == Layout::crontab) {
      return has_sign ? edit_variable(key, first, end) : edit_job(begin, end);
    }
    if (text::holds_any(key, "/")) return editor_.edit_plain(begin, end, Trust::code);
    const Value value = read_value(first, end);
    if (fits_any(key, dialect_.word_keys)) return edit_words(value, key.starts_with("Exec"));
    text::Matches found = editor_.find(value);
    editor_.keep_fitting(value, found, text::use_of(key, {}, false, Use::value));
    editor_.keep_without(value, found, dialect_.value.forbidden);
    editor_.write(value, found, dialect_.value);
  }

  // Joins continued lines: with nothing where the backslash is an escape, and else with a blank.
  Value read_value(std::size_t at, std::size_t end) const {
    Value value;
    for (std::size_t stop = 0; (stop = text::line_end(source_, at)) < end;) {
      text::add_decoded(value, source_, at, stop - 1, dialect_.value);
      at = skip_while(source_.substr(0, end), stop, [](char c) { return is_one_of(c, " \t\r\n"); });
      if (dialect_.value.backslash == text::Backslash::none) value.add_escape(stop - 1, at, " ");
    }
    text::add_decoded(value, source_, at, end, dialect_.value);
    return value;
  }

  // cron takes a variable's value as it stands, less any quotes around it.
  void edit_variable(std::string_view name, std::size_t begin, std::size_t end) {
    const Value value = text::verbatim(source_, begin, end);
    text::Matches found = editor_.find(value);
    editor_.keep_fitting(value, found, editor_.expands(name) ? Use::command : Use::value);
    editor_.keep_without(value, found, editor_.expands(name) ? text::kShellSigns : "\"'");
    editor_.write(value, found, text::as_given);
  }

  void edit_job(std::size_t begin, std::size_t end) {
    const std::string_view line = source_.substr(0, end);
    for (int fields = byte_at(line, begin) == '@' ? 1 : 5; fields > 0; --fields)
      begin = skip_while(line, find_unescaped(line, begin, " \t"), is_blank);
    // What follows a bare `%` is the command's input.
    const std::size_t input = find_unescaped(line, begin, "%");
    const Value command = text::decoded(line, begin, input, dialect_.value);
    const text::Matches found = script::find_in_command(editor_, command, script::Shell::sh);
    const auto is_disputed = [](const match::Finding& each) {
      return each.head.text.find("\\\\") != std::string::npos ||
             each.head.text.find("\\%") != std::string::npos;
    };
    if (std::ranges::any_of(found.findings, is_disputed)) {
      editor_.refuse(command, found, "each cron reads the new path's backslashes in its own way");
    } else {
      editor_.write(command, found,
                    [](std::string_view piece) { return text::escaped(piece, "%"); });
    }
    editor_.edit_plain(input, end, Trust::none);
  }

  void edit_words(const Value& line, bool is_command) {
    const std::string_view words = line.text();
    std::string previous;
    for (std::size_t at = 0; (at = skip_while(words, at, is_blank)) < words.size();) {
      if (dialect_.layout == Layout::words && is_comment(words.substr(at)))
        return editor_.edit_plain(line.file_begin(at), line.file_end(words.size()));
      const Word word = read_word(line, at, is_command);
      text::Matches found = editor_.find(word.value);
      const std::string_view name =
          std::string_view(word.value.text()).substr(0, word.value.text().find('='));
      editor_.keep_fitting(word.value, found, previous == "-c" ? Use::command : Use::argument);
      if (found && !is_command && editor_.expands(name))
        editor_.keep_without(word.value, found, text::kShellSigns);
      if (is_command && previous.empty())
        editor_.keep_without(word.value, found, dialect_.not_in_programs);
      if (found) write_word(word, found, is_command);
      previous = word.value.text();
    }
  }

  // Those of a word's part. A bare one is written in the first kind of quotes, if it needs any.
  text::Escapes escapes_in(char mark, bool is_command) const {
    const auto quote = std::ranges::find(dialect_.quotes, std::string_view(&mark, 1), &Quote::open);
    text::Escapes escapes = quote == dialect_.quotes.end() ? dialect_.bare : quote->escapes;
    if (is_command) escapes.doubled = dialect_.in_commands;
    return escapes;
  }

  Word read_word(const Value& line, std::size_t& at, bool is_command) const {
    const std::string_view words = line.text();
    std::string marks;
    for (const Quote& quote : dialect_.quotes) marks += quote.open;
    Word word{.begin = line.file_begin(at)};
    while (at < words.size() && !is_blank(words[at])) {
      const char mark = is_one_of(words[at], marks) ? words[at++] : '\0';
      const std::size_t end = find_unescaped(words, at, mark ? std::string{mark} : marks + " \t");
      text::add_decoded(word.value, words, at, end, escapes_in(mark, is_command), mark);
      at = std::min(end + (mark ? 1 : 0), words.size());
      word.has_quotes = word.has_quotes || mark != '\0';
    }
    word.end = line.file_end(at);
    word.value = word.value.within(line);
    return word;
  }

  void write_word(const Word& word, text::Matches& found, bool is_command) {
    const Value& value = word.value;
    char mark = value.quote_at(found.findings.front().head.begin);
    const Quote& usual = dialect_.quotes.front();
    editor_.keep_without(value, found,
                         std::string(dialect_.value.forbidden).append(usual.escapes.forbidden));
    const bool has_signs = found.adds_any(text::kShellSigns) || found.adds_any(",~");
    const bool is_in_one_part = std::ranges::all_of(found.findings, [&](const auto& each) {
      return value.quote_at(each.head.begin) == mark && value.quote_at(each.end() - 1) == mark;
    });
    if (found && (!is_in_one_part || (has_signs && mark == '\0' && word.has_quotes)))
      return editor_.refuse(value, found, "only a part of its word is in quotes");
    const bool gains_quotes = has_signs && mark == '\0';
    if (gains_quotes) {
      mark = usual.open.front();
      editor_.put(word.begin, word.begin, {mark});
    }
    editor_.write(value, found, [&](std::string_view piece) {
      return text::encoded(text::encoded(piece, escapes_in(mark, is_command)), dialect_.value);
    });
    if (gains_quotes) editor_.put(word.end, word.end, {mark});
  }

  text::Editor& editor_;
  std::string_view source_;
  const Dialect& dialect_;
};

}  // namespace

void edit_settings(text::Editor& editor, const Dialect& dialect) {
  SettingsReader(editor, dialect).edit();
}

}  // namespace paths_align::store::dialect
