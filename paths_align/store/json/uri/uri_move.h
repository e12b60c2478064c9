#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "match/finder.h"
#include "store/json/uri/uri_object.h"

namespace paths_align::store::json {

// What the rules make of one URI object, and how each of its fields says so in its own form.
class UriMove {
 public:
  // The rules are asked about the object's `file:` URI. Nothing if the object stays.
  static std::optional<UriMove> of(const UriObject& object, const match::Matcher& rules,
                                   match::Finder& finder);

  // Empty unless the new path is on a share.
  const std::string& authority() const { return authority_; }
  // The edit of `path`, `authority` or `fsPath`. The text must agree with the object. Nothing
  // for an `fsPath` that is no longer than the part that stays.
  std::optional<match::Finding> edit_of(std::string_view key, std::string_view text) const;

 private:
  std::optional<match::Finding> edit_of_native_path(std::string_view text) const;

  std::string authority_;
  std::string head_;  // the part of `path` that is new
  std::string tail_;  // the part that stays
  bool was_windows_ = false;
  bool is_windows_ = false;
};

}  // namespace paths_align::store::json
