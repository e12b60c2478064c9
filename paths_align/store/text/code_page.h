#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/text/editor.h"

namespace paths_align::store::text {

// A file in Latin-1 or GBK agrees with UTF-8 on ASCII, and does not say which code page it is in.
// So it can be edited as long as both the old and the new path are ASCII.
class CodePageCheck {
 public:
  explicit CodePageCheck(const match::Matcher& rules) : rules_(rules) {}

  // Call it for each block, once that is edited.
  void add(Editor& editor);
  std::optional<Fault> fault() const;

 private:
  bool hides_old_path(std::string_view text) const;

  const match::Matcher& rules_;
  std::string position_;
  bool needs_unicode_ = false;
};

}  // namespace paths_align::store::text
