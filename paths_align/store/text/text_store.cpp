#include "store/text/text_store.h"

#include <algorithm>
#include <string>

#include "match/byte_search.h"
#include "store/binary/binary_store.h"
#include "store/faults.h"
#include "store/pieces.h"
#include "store/text/code_page.h"
#include "store/text/text_reader.h"

namespace paths_align::store::text {
namespace {

// Hands blocks of text and their edits to a sink, in the file's own encoding.
class Output {
 public:
  Output(Sink& sink, const Encoding& encoding, std::string_view head)
      : sink_(sink), encoding_(encoding) {
    if (sink_.wants_content()) sink_.keep(head.substr(0, encoding.bom_size));
  }

  void add(std::string_view text, const std::vector<match::Edit>& edits) {
    if (!sink_.wants_content()) return;
    std::size_t at = 0;
    for (const match::Edit& edit : edits) {
      sink_.keep(encoded(text.substr(at, edit.begin - at), before_));
      sink_.replace(encoded(text.substr(edit.begin, edit.end - edit.begin), before_),
                    encoded(edit.text, after_));
      at = edit.end;
    }
    sink_.keep(encoded(text.substr(at), before_));
  }

 private:
  std::string_view encoded(std::string_view text, std::string& buffer) const {
    if (encoding_.unit_size == 1) return text;
    buffer.clear();
    encoding_.append(buffer, text);
    return buffer;
  }

  Sink& sink_;
  Encoding encoding_;
  std::string before_;
  std::string after_;
};

class FunctionStore final : public TextStore {
 public:
  FunctionStore(const Policy& policy, EditFunction function, Traits traits)
      : TextStore(policy, std::move(traits)), function_(function) {}

 private:
  void edit(Editor& editor, const Input& input) override { function_(editor, input); }

  EditFunction function_;
};

}  // namespace

bool may_mention(Input& input, const match::Matcher& rules) {
  if (Encoding::detect(input.head()).unit_size > 1) return true;
  return any_piece(input, [&](std::string_view piece, bool /*is_first*/, bool /*is_last*/) {
    return rules.filter().passes(piece);
  });
}

std::optional<Fault> TextStore::list_paths(Input& input, const PathVisitor& visit) {
  TextReader reader(input);
  if (!reader.encoding().is_supported()) return unsupported_encoding_fault(reader.encoding());
  Editor editor(policy_, visit);
  try {
    const auto next = [&] { return traits_.streams ? reader.next_block() : reader.all(); };
    for (std::string_view text = next(); !text.empty() && !is_binary(text); text = next()) {
      editor.start(text);
      edit(editor, input);
    }
  } catch (const Error& error) {
    return error.fault();
  }
  return std::nullopt;
}

Outcome TextStore::plan(Input& input, const match::Matcher& rules, Sink& sink) {
  if (policy_.use_filter && !may_mention(input, rules) && !has_escapes(input)) return {};
  try {
    return plan_edits(input, rules, sink);
  } catch (const Error& error) {
    return {.problems = {error.fault()}};
  }
}

Outcome TextStore::plan_edits(Input& input, const match::Matcher& rules, Sink& sink) {
  TextReader reader(input);
  Editor editor(policy_, rules);
  Output output(sink, reader.encoding(), input.head());
  CodePageCheck code_page(rules);
  const auto next = [&] { return traits_.streams ? reader.next_block() : reader.all(); };
  for (std::string_view text = next(); !text.empty(); text = next()) {
    if (is_binary(text)) return binary::plan(input, rules);
    if (!reader.encoding().is_supported()) {
      if (!may_hold_old_path(text, rules)) continue;
      return {.problems = {unsupported_encoding_fault(reader.encoding())}};
    }
    editor.start(text);
    try {
      edit(editor, input);
    } catch (const Error&) {
      if (editor.has_found() || may_hold_old_path(text, rules)) throw;
      return {};
    }
    if (reader.encoding().unit_size == 1) code_page.add(editor);
    output.add(text, editor.edits());
  }
  if (const std::optional<Fault> fault = code_page.fault()) return {.problems = {*fault}};
  std::ranges::stable_sort(editor.outcome().changes, {}, &Change::line);
  return std::move(editor.outcome());
}

bool TextStore::has_escapes(Input& input) const {
  if (traits_.escapes.empty()) return false;
  return any_piece(input, [&](std::string_view piece, bool /*is_first*/, bool /*is_last*/) {
    return std::ranges::any_of(traits_.escapes, [piece](std::string_view escape) {
      return piece.find(escape) != std::string_view::npos;
    });
  });
}

bool TextStore::is_binary(std::string_view text) const {
  if (!traits_.may_be_binary) return text.find('\0') != std::string_view::npos;
  // Terminal logs have bells, backspaces, shifts and escapes, and DOS ended a file with 0x1A.
  return match::ByteSearch<' '>::find(text, 0, [text](std::size_t at) {
           return text[at] < '\a' ||
                  (text[at] > '\x0F' && text[at] != '\x1A' && text[at] != '\x1B');
         }) < text.size();
}

std::unique_ptr<Store> make_store(const Policy& policy, EditFunction edit,
                                  TextStore::Traits traits) {
  return std::make_unique<FunctionStore>(policy, edit, std::move(traits));
}

}  // namespace paths_align::store::text
