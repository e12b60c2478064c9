#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "profile/engine/json_tree.h"

namespace paths_align::profile {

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
