#pragma once

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

#include "support/text.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): not on macOS

namespace paths_align::test {

// While it lives, the process has no variables but these two, so no run can reach real state.
class ThrowawayUser {
 public:
  ThrowawayUser(const std::string& home, const std::string& state) : saved_(variables()) {
    replace_variables({{"HOME", home}, {"XDG_STATE_HOME", state}});
  }
  ThrowawayUser(const ThrowawayUser&) = delete;
  ~ThrowawayUser() { replace_variables(saved_); }

 private:
  using Variables = std::map<std::string, std::string>;

  static Variables variables() {
    Variables found;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      std::string_view text = *entry;
      const std::string name(take_until(text, '='));
      found[name] = text;
    }
    return found;
  }

  static void replace_variables(const Variables& wanted) {
    for (const auto& [name, value] : variables()) ::unsetenv(name.c_str());
    for (const auto& [name, value] : wanted) ::setenv(name.c_str(), value.c_str(), 1);
  }

  Variables saved_;
};

// Claude Code's name for the folder of a project with a short ASCII path.
inline std::string claude_slug(std::string path) {
  std::ranges::replace_if(
      path, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return path;
}

}  // namespace paths_align::test
