#include "store/dialect/dialect_store.h"

#include "store/dialect/dialect.h"
#include "store/text/text_store.h"

namespace paths_align::store::dialect {

bool claims(const Input& input) { return dialect_of_file(input.name()) != nullptr; }

std::unique_ptr<Store> make_store(const Policy& policy) {
  const auto edit = [](text::Editor& editor, const Input& input) {
    const Dialect& dialect = *dialect_of_file(input.name());
    if (dialect.layout != Layout::code) return edit_settings(editor, dialect);
    edit_code(editor, 0, editor.text().size(), dialect);
  };
  return text::make_store(policy, edit, {.may_be_binary = true});
}

}  // namespace paths_align::store::dialect
