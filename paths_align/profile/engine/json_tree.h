#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/policy.h"

namespace paths_align::profile {

// A JSON value as views of its text, so that a file can be changed by splicing and keeps its form.
struct JsonNode {
  std::string_view text;
  std::string_view with_key;  // from its key's opening quote; the same as `text` if it has no key
  std::string key;            // decoded
  std::vector<JsonNode> children;

  bool is_object() const { return text.starts_with('{'); }
  bool is_list() const { return text.starts_with('['); }
  // Null if there is no such member.
  const JsonNode* find(std::string_view name) const;
  const JsonNode* find(const store::Field& field) const;
  // A string decoded, and anything else as it is written.
  std::string value() const;
};

// Nothing unless the text is JSON in UTF-8. Comments and trailing commas are allowed.
std::optional<JsonNode> parse_tree(std::string_view text);

}  // namespace paths_align::profile
