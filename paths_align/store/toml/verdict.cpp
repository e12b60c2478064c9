#include "store/toml/verdict.h"

#include "store/text/document.h"

// TOML 1.1, which Cargo and uv accept, lets an inline table span lines.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
#define TOML_EXCEPTIONS 0
// Some of toml++'s assertions fail on broken input, just before it reports the error. With NDEBUG
// it would promise the compiler that they hold.
#define TOML_ASSERT(condition) static_cast<void>(0)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace paths_align::store::toml {

void require_valid(std::string_view source) {
  const ::toml::parse_result result = ::toml::parse(source);
  if (result) return;
  const ::toml::source_position& place = result.error().source().begin;
  text::refuse_as_broken(source, "invalid_toml", place.line, place.column,
                         result.error().description());
}

}  // namespace paths_align::store::toml
