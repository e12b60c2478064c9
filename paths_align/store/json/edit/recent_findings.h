#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "match/finder.h"
#include "support/hash.h"

namespace paths_align::store::json {

// A log repeats its working directory on every line, and the same few files on many. So do the
// rows of a table. This remembers what the rules made of recent short texts.
class RecentFindings {
 public:
  static constexpr std::size_t kMaxTextSize = 256;

  // All findings in `text`, valid until the next call. Null at a text's first sight, since most
  // never come again, and to keep them would cost more than it saves.
  const std::vector<match::Finding>* find(std::string_view text, const match::Matcher& rules,
                                          match::Finder& finder) {
    if (entries_.empty()) {  // only now, since most runs read neither
      entries_.resize(kEntries);
      hashes_.resize(kEntries);
    }
    const Hash hash = hash_of(text);
    if (std::exchange(hashes_[hash % kEntries], hash) != hash) return nullptr;
    Entry& entry = entries_[hash % kEntries];
    if (entry.rules == rules.id() && entry.text == text) return &entry.findings;
    entry.rules = 0;
    entry.text = text;
    entry.findings = finder.find_all(rules, text);
    entry.rules = rules.id();
    return &entry.findings;
  }

 private:
  static constexpr std::size_t kEntries = 2048;

  struct Entry {
    std::uint64_t rules = 0;
    std::string text;
    std::vector<match::Finding> findings;
  };

  std::vector<Hash> hashes_;  // of the last text that was seen, for each entry
  std::vector<Entry> entries_;
};

}  // namespace paths_align::store::json
