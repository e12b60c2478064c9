#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "store/policy.h"
#include "store/text/editor.h"

// What TOML, YAML and XML share: they are trees of keys and strings, which a policy can address.
namespace paths_align::store::text {

// One string or key, as it is written once in the file.
struct Scalar {
  Value value;
  std::size_t begin = 0;  // with its quotes
  std::size_t end = 0;
  char style = '\0';  // the format's own
  bool is_key = false;
  Field path;              // of a key, with that key at its end
  std::size_t record = 0;  // counts the documents of one file
};

using ScalarVisitor = std::function<void(const Scalar&)>;

struct Grammar {
  // Throws store::Error if the text is broken.
  void (*read)(std::string_view text, const ScalarVisitor& visit);
  void (*write)(Editor& editor, const Scalar& scalar, const Matches& found);
};

// The deepest nesting that is read.
inline constexpr std::size_t kMaxDepth = 1000;

// Edits what the policy takes, and never gives a table one key twice. The result is then read
// again, and the file is refused unless it holds the same data but for the paths.
void edit_document(Editor& editor, const Grammar& grammar);

// For TOML and YAML, whose double quotes have the same escapes.
std::unique_ptr<Store> make_document_store(const Policy& policy, const Grammar& grammar);
// Puts the scalar into such quotes if it has none.
void write_in_double_quotes(Editor& editor, const Scalar& scalar, const Matches& found);

// Throws an `invalid_…` Error for this line, or an `encoding` one if the text is not UTF-8.
[[noreturn]] void refuse_as_broken(std::string_view text, ProblemKind kind, std::size_t line,
                                   std::size_t column, std::string_view cause);
[[noreturn]] void refuse_as_too_deep();

}  // namespace paths_align::store::text
