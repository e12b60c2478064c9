#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/lists.h"
#include "support/text.h"

namespace paths_align::profile {

// What moves, in an application's own terms: "12 sessions, memory, trust".
class Summary {
 public:
  void count(const std::string& noun, std::uint64_t number) {
    if (noun.empty() || number == 0) return;
    const auto known = std::ranges::find(counts_, noun, &Count::first);
    (known != counts_.end() ? *known : counts_.emplace_back(noun, 0)).second += number;
  }

  void mention(const std::string& term) {
    if (!term.empty()) add_once(terms_, term);
  }

  std::string text() const {
    std::vector<std::string> parts;
    for (const auto& [noun, number] : counts_) parts.push_back(counted(number, noun));
    add_all(parts, terms_);
    return listed(parts);
  }

 private:
  using Count = std::pair<std::string, std::uint64_t>;

  std::vector<Count> counts_;
  std::vector<std::string> terms_;
};

}  // namespace paths_align::profile
