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

// Joins what an application stored for the old folder to what it has stored for the new one.
//
// An object gains the settings that it lacks, and a list the items that it lacks. So does a setting
// that is itself an object or a list, such as the servers of a project. Nothing deeper is mixed:
// half of one server's arguments and half of another's would be of no use to anyone.
class JsonMerge {
 public:
  // For these settings `false` only means that the application has not asked yet.
  explicit JsonMerge(std::vector<std::string> false_is_unset = {})
      : false_is_unset_(std::move(false_is_unset)) {}

  // The text of `kept` with the additions. They are copied from `other` as they are written.
  std::string merged(const JsonNode& kept, const JsonNode& other) {
    return merged(kept, other, "", 2);
  }
  // The settings in which `kept` won over another value. The whole value has the empty name.
  const std::vector<std::string>& overruled() const { return overruled_; }

 private:
  std::string merged(const JsonNode& kept, const JsonNode& other, const std::string& name,
                     int levels);

  std::vector<std::string> false_is_unset_;
  std::vector<std::string> overruled_;
};

// The end of a note about a merge: ", which keeps its own a and b". Empty if there are none.
std::string describe_overruled(std::vector<std::string> settings);
// `part` is a view of `text`.
std::string spliced(std::string_view text, std::string_view part, std::string_view replacement);
// `text` without one member of an object that has others, and without one comma.
std::string without_member(std::string_view text, const JsonNode& object, const JsonNode& member);

}  // namespace paths_align::profile
