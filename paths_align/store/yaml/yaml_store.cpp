#include "store/yaml/yaml_store.h"

#include <string>

#include "store/names.h"
#include "store/text/text_store.h"
#include "store/yaml/scalars.h"

namespace paths_align::store::yaml {
namespace {

// Only the new path can have spoilt the scalar, and a path starts with no sign that YAML reserves.
bool can_stay_plain(const text::Scalar& scalar, const text::Found& found, std::string_view result) {
  if (scalar.style == kPlainInFlow && found.adds_any(",[]{}?:")) return false;
  return result.find(": ") == std::string_view::npos &&
         result.find(" #") == std::string_view::npos && !result.ends_with(':') &&
         !result.ends_with(' ') && !found.adds_any("\t");
}

void write(text::Editor& editor, const text::Scalar& scalar, const text::Found& found) {
  if (scalar.style == '"') return editor.write(scalar.value, found, text::backslashed);
  if (scalar.style == '\'') {
    return editor.write(scalar.value, found,
                        [](std::string_view piece) { return text::escaped(piece, "'", '\''); });
  }
  const std::string result = found.result(scalar.value);
  if (scalar.style == kBlock || can_stay_plain(scalar, found, result)) {
    return editor.write(scalar.value, found, text::as_given);
  }
  editor.count(scalar.value, found);
  editor.put(scalar.begin, scalar.end, '"' + text::backslashed(result) + '"');
}

}  // namespace

bool claims(Input& input) { return is_named(input, {"*.yaml", "*.yml", ".condarc", ".clangd"}); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  const auto edit = [](text::Editor& editor, const Input& /*input*/) {
    text::edit_document(editor, {read_scalars, write});
  };
  return text::make_store(policy, edit, {.escapes = {"\\\n", "\\\r", "\\U00", "\\x"}});
}

}  // namespace paths_align::store::yaml
