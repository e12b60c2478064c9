#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/finder.h"

namespace paths_align::store::json {

// A log repeats its working directory on every line. This remembers what the rules made of the
// last few short texts.
class RecentFindings {
 public:
  static constexpr std::size_t kMaxTextSize = 256;

  // Call it when the rules change.
  void clear() {
    for (Entry& entry : entries_) entry.is_known = false;
  }

  // All findings in `text`, valid until the next call.
  std::span<const match::Finding> find(std::string_view text, const match::Matcher& rules,
                                       match::Finder& finder) {
    Entry& entry = entries_[std::hash<std::string_view>()(text) % entries_.size()];
    if (entry.is_known && entry.text == text) return entry.findings;
    entry.is_known = false;
    entry.text = text;
    entry.findings.clear();
    finder.reset(rules, text);
    for (auto more = finder.next(); !more.empty(); more = finder.next()) {
      entry.findings.insert(entry.findings.end(), more.begin(), more.end());
    }
    entry.is_known = true;
    return entry.findings;
  }

 private:
  struct Entry {
    bool is_known = false;
    std::string text;
    std::vector<match::Finding> findings;
  };

  std::array<Entry, 32> entries_;
};

}  // namespace paths_align::store::json
