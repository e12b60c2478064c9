#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/text/value.h"

namespace paths_align::store::git {

// A part of a configuration file that may hold a path. See git-config(1).
struct Part {
  enum Kind : std::uint8_t { setting, subsection, comment };
  Kind kind = setting;
  std::size_t begin = 0;
  std::size_t end = 0;
  text::Value value;
  std::string key;  // of a setting: `section.subsection.name`, with the two ends in lower case
};

std::vector<Part> read_config(std::string_view source);

}  // namespace paths_align::store::git
