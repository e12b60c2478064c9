#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/finder.h"
#include "support/hash.h"

namespace paths_align::store::json {

// A log repeats its working directory on every line, and the same few files on many. This remembers
// what the rules made of recent short texts.
class RecentFindings {
 public:
  static constexpr std::size_t kMaxTextSize = 256;

  // Call it when the rules change.
  void clear() { ++generation_; }

  // All findings in `text`, valid until the next call.
  std::span<const match::Finding> find(std::string_view text, const match::Matcher& rules,
                                       match::Finder& finder) {
    entries_.resize(kEntries);  // only now, since most runs read no log
    Entry& entry = entries_[hash_of(text) % kEntries];
    if (entry.generation == generation_ && entry.text == text) return entry.findings;
    entry.generation = 0;
    entry.text = text;
    entry.findings.clear();
    finder.reset(rules, text);
    for (auto more = finder.next(); !more.empty(); more = finder.next()) {
      entry.findings.insert(entry.findings.end(), more.begin(), more.end());
    }
    entry.generation = generation_;
    return entry.findings;
  }

 private:
  static constexpr std::size_t kEntries = 512;

  struct Entry {
    std::uint64_t generation = 0;
    std::string text;
    std::vector<match::Finding> findings;
  };

  std::vector<Entry> entries_;
  std::uint64_t generation_ = 1;
};

}  // namespace paths_align::store::json
