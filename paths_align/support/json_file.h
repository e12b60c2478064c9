#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

// The tool's own JSON files. Users' documents never pass through here.
namespace paths_align {

using Json = nlohmann::ordered_json;

class BadJson : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class NewerVersion : public BadJson {
 public:
  using BadJson::BadJson;
};

// Parses an object whose "version" is absent or at most `newest`. Throws BadJson with the position
// and cause.
Json parse_versioned(std::string_view text, unsigned newest = 1);

// Indented, with a final line end.
std::string to_text(const Json& json);

}  // namespace paths_align
