#include <string>

#include "store/input.h"
#include "store/kinds.h"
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
  // A literal string has no escapes, so it may have to become a basic one.
  if (scalar.style == '\'' && !found.adds_any("'"))
    return editor.write(scalar.value, found, text::as_given);
  text::write_in_double_quotes(editor, scalar, found);
}

}  // namespace

bool claims(Input& input) {
  return is_named(input, "*.toml uv.lock poetry.lock Cargo.lock pdm.lock Pipfile");
}

std::unique_ptr<Store> make_store(const Policy& policy) {
  return text::make_document_store(policy, {read, write});
}

}  // namespace paths_align::store::toml
