#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "store/script/languages.h"
#include "support/text.h"

// A `.env` file is read by shells and by many libraries, which agree on little: that text between
// single quotes means itself, and so does text between double quotes that has no `$` or backslash.
// A new path is written in one of those two forms whenever it can be.
namespace paths_align::store::script {
namespace {

struct Setting {
  std::size_t begin = 0;  // of the value, with its quotes
  std::size_t end = 0;
  char quote = '\0';
  text::Value value;
};

Setting read_setting(std::string_view source, std::size_t begin) {
  Setting setting{.begin = begin};
  const char first = match::byte_at(source, begin);
  if (first == '"' || first == '\'') {
    setting.quote = first;
    const bool has_escapes = first == '"';
    const std::size_t at = has_escapes ? text::find_unescaped(source, begin + 1, "\"")
                                       : std::min(source.find(first, begin + 1), source.size());
    setting.value =
        text::decoded(source, begin + 1, at,
                      {has_escapes ? text::Backslash::marks : text::Backslash::none, "\"$`"});
    setting.end = std::min(at + 1, source.size());
    return setting;
  }
  const std::string_view line = source.substr(0, text::line_end(source, begin));
  setting.end = std::min(line.find(" #", begin), line.size());
  while (setting.end > begin && text::is_blank(source[setting.end - 1])) --setting.end;
  setting.value.add(source, begin, setting.end);
  return setting;
}

std::string in_dotenv_quotes(std::string_view piece) { return text::escaped(piece, "\\\"$`"); }

void write_setting(text::Editor& editor, const Setting& setting) {
  const text::Value& value = setting.value;
  const text::Matches found = editor.find(value);
  if (!found) return;
  const std::string_view stored = editor.text().substr(setting.begin, setting.end - setting.begin);
  const bool can_stay = setting.quote == '\''  ? !found.adds_any("'")
                        : setting.quote == '"' ? !found.adds_any("\\\"$`")
                                               : !found.brings_any(value, text::kShellSigns);
  if (can_stay) return editor.write(value, found, text::as_given);
  if (setting.quote == '"' && stored.find("\\\\") != std::string_view::npos &&
      !found.adds_any("$`")) {
    return editor.write(value, found, in_dotenv_quotes);
  }

  const std::string result = found.result(value);
  if (setting.quote == '\0' &&
      (result.starts_with('~') || result.find(":~/") != std::string::npos)) {
    return editor.refuse(value, found, "the new path needs quotes, in which `~` has no meaning");
  }
  const bool has_variable =
      setting.quote != '\'' && text::holds_any(replaced(stored, "\\$", ""), "$");
  if (has_variable) {  // which only double quotes keep at work
    if (setting.quote == '\0') editor.put(setting.begin, setting.begin, "\"");
    editor.write(value, found, in_dotenv_quotes);
    if (setting.quote == '\0') editor.put(setting.end, setting.end, "\"");
    return;
  }
  editor.count(value, found);
  const bool takes_single = text::holds_any(result, "\\\"$`") && !text::holds_any(result, "'");
  editor.put(setting.begin, setting.end,
             takes_single ? '\'' + result + '\'' : '"' + in_dotenv_quotes(result) + '"');
}

// Quotes or escapes in mid-value, or a command in it, which only a shell reads.
bool is_for_shell(std::string_view source, const Setting& setting) {
  const std::string& value = setting.value.text();
  const bool has_code =
      value.find("$(") != std::string::npos || value.find(":-/") != std::string::npos;
  if (setting.quote != '\'' && has_code) return true;
  if (setting.quote != '\0')
    return !match::is_one_of(match::byte_at(source, setting.end), {" \t\r\n\0", 5});
  return value.find("\\ ") != std::string::npos ||
         std::ranges::count_if(value, match::is_quote) > 1;
}

}  // namespace

void edit_dotenv(text::Editor& editor) {
  const std::string_view source = editor.text();
  for (std::size_t at = 0; at < source.size();) {
    std::size_t end = text::line_end(source, at);
    const std::string_view line = source.substr(at, end - at);
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || text::holds_any(line.substr(0, equals), "#/\\")) {
      edit_shell(editor, at, end, Shell::sh);
    } else {
      const Setting setting =
          read_setting(source, match::skip_while(source, at + equals + 1, text::is_blank));
      end = text::line_end(source, setting.end);
      if (is_for_shell(source, setting)) {
        edit_shell(editor, at, end, Shell::sh);
      } else {
        write_setting(editor, setting);
        editor.edit_plain(setting.end, end);
      }
    }
    at = end + 1;
  }
}

}  // namespace paths_align::store::script
