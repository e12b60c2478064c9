#include "store/text/variables.h"

#include "match/ascii.h"
#include "store/input.h"
#include "support/text.h"

namespace paths_align::store::text {
namespace {

using match::byte_at;
using match::is_one_of;

std::string_view name_at(std::string_view text, std::size_t at) {
  return text.substr(at, match::skip_while(text, at, match::is_in_variable_name) - at);
}

bool is_flag_or_program(std::string_view before, std::string_view name, char next) {
  return before.ends_with(" -") || before.ends_with(" --") ||
         (next == ' ' && fits_any(name, kCommonPrograms));
}

// Whether a name after this text is a variable, and has no quote before its braces.
bool is_bare_variable(std::string_view before) {
  const char sign = byte_at(before, before.find_last_not_of(' '));
  const char outer = byte_at(before, before.find_last_not_of(" .{($#%"));
  const bool is_joined = is_one_of(sign, "+,]") || (before.ends_with(' ') && sign != '{');
  return is_one_of(sign, "+,].{($%") && (is_joined || !match::is_quote(outer));
}

}  // namespace

Variables names_after_dollar(std::string_view text) {
  Variables names;
  for (auto at = text.find('$'); at != std::string_view::npos; at = text.find('$', at + 1)) {
    const std::string_view name =
        name_at(text, at + (is_one_of(byte_at(text, at + 1), "{(") ? 2 : 1));
    if (!name.empty() && byte_at(text, at - 1) != '"') names.insert(name);
  }
  return names;
}

Variables names_in_commands(std::string_view text) {
  Variables names;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    bool is_command = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view name = name_at(line, at);
      if (name.empty()) continue;
      const std::string_view before = line.substr(0, at);
      at += name.size();
      if (is_command && is_bare_variable(before)) names.insert(name);
      is_command = is_command || is_flag_or_program(before, name, byte_at(line, at));
    }
  }
  return names;
}

}  // namespace paths_align::store::text
