#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/text/text_store.h"

namespace paths_align::store::csv {
namespace {

// The one that the first lines have most of, outside quotes. Spreadsheets write semicolons where
// the comma is the decimal sign, so those go first.
char delimiter_of(std::string_view text) {
  std::string signs;
  bool is_quoted = false;
  text = text.substr(0, 16384);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') is_quoted = !is_quoted;
    if (!is_quoted && match::is_one_of(text[at], ",;\t")) signs += text[at];
  }
  char best = ',';
  for (const char sign : {';', '\t'}) {
    const auto count = std::ranges::count(signs, sign);
    if (count > 0 && count >= std::ranges::count(signs, best)) best = sign;
  }
  return best;
}

std::string with_doubled_quotes(std::string_view field) { return text::escaped(field, "\"", '"'); }

// Is given one block after another.
class CsvEdit {
 public:
  void operator()(text::Editor& editor, const Input& input) {
    const std::string_view block = editor.text();
    if (editor.is_first_block()) {
      delimiter_ = is_named(input, "*.tsv") ? '\t' : delimiter_of(block);
      is_in_quotes_ = false;
    }
    for (std::size_t at = 0; at < block.size();) {
      const std::size_t start = match::skip_all(block, at, ' ');
      if (is_in_quotes_) {
        at = edit_quoted(editor, at);
      } else if (match::byte_at(block, start) == '"') {
        at = edit_quoted(editor, start + 1);
      } else {
        at = edit_bare(editor, at) + 1;
      }
    }
  }

 private:
  // Both return where the field ends.
  std::size_t edit_quoted(text::Editor& editor, std::size_t begin) {
    const std::string_view block = editor.text();
    std::size_t end = block.find('"', begin);
    while (end < block.size() && match::byte_at(block, end + 1) == '"')
      end = block.find('"', end + 2);
    is_in_quotes_ = end == std::string_view::npos;  // the field goes on in the next block
    end = std::min(end, block.size());
    if (editor.may_matter(block.substr(begin, end - begin))) {
      const text::Value value = text::decoded(block, begin, end, {.doubled = "\""});
      editor.write(value, editor.find(value), with_doubled_quotes);
    }
    return end + 1;
  }

  std::size_t edit_bare(text::Editor& editor, std::size_t begin) const {
    const std::string_view block = editor.text();
    const std::size_t end = match::skip_while(
        block, begin, [this](char c) { return c != delimiter_ && !match::is_line_break(c); });
    if (!editor.may_matter(block.substr(begin, end - begin))) return end;
    const text::Value value = text::verbatim(block, begin, end);
    const text::Matches found = editor.find(value);
    // A bare comma or semicolon of either kind could mislead the next guess at the delimiter.
    if (found.adds_any(delimiter_ == '\t' ? "\"\t" : "\"\t,;")) {
      editor.count(value, found);
      editor.put(begin, end, '"' + with_doubled_quotes(found.result(value)) + '"');
    } else {
      editor.write(value, found, text::as_given);
    }
    return end;
  }

  char delimiter_ = ',';
  bool is_in_quotes_ = false;
};

}  // namespace

bool claims(Input& input) { return is_named(input, "*.csv *.tsv"); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return text::make_store(policy, CsvEdit(), {.streams = true});
}

}  // namespace paths_align::store::csv
