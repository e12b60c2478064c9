#include <string>

#include "store/kinds.h"
#include "store/names.h"
#include "store/text/document.h"
#include "store/text/text_store.h"
#include "store/toml/tokens.h"

namespace paths_align::store::toml {
namespace {

// Our reader goes first: it refuses nesting so deep that toml++ would run out of stack.
void read(std::string_view source, const text::ScalarVisitor& visit) {
  read_tokens(source, visit);
  require_valid(source);
}

void write(text::Editor& editor, const text::Scalar& scalar, const text::Matches& found) {
  if (scalar.style == '"') return editor.write(scalar.value, found, text::backslashed);
  if (scalar.style == '\'' && !found.adds_any("'")) {
    return editor.write(scalar.value, found, text::as_given);
  }
  // A literal string has no escapes, so it becomes a basic one.
  editor.count(scalar.value, found);
  const std::string result = found.result(scalar.value);
  editor.put(scalar.begin, scalar.end, '"' + text::backslashed(result) + '"');
}

}  // namespace

bool claims(Input& input) {
  return is_named(input, {"*.toml", "uv.lock", "poetry.lock", "Cargo.lock", "pdm.lock", "Pipfile"});
}

std::unique_ptr<Store> make_store(const Policy& policy) {
  const auto edit = [](text::Editor& editor, const Input& /*input*/) {
    text::edit_document(editor, {read, write});
  };
  return text::make_store(policy, edit, {.escapes = {"\\\n", "\\\r", "\\U00", "\\x"}});
}

}  // namespace paths_align::store::toml
