#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace paths_align::store {

// Patterns with spaces between them. Each is a whole name, or has one `*` at its start or its end.
// Letter case never counts.
class Names {
 public:
  constexpr Names() = default;

  consteval Names(const char* patterns) : patterns_(patterns) {
    for (std::string_view rest = patterns_; !rest.empty();) {
      const std::string_view pattern = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(pattern.size() + 1, rest.size()));
      if (pattern.size() < 3) {
        ends_ = ~std::uint64_t{0};
      } else if (pattern.back() == '*') {
        starts_ |= bit_for(pattern);
      } else {
        ends_ |= bit_for(pattern.substr(pattern.size() - 2));
      }
    }
  }

  // Every file is asked about every kind, and two bytes at each end settle nearly all of them.
  bool fit(std::string_view name) const {
    const bool may_fit = name.size() < 2 || (starts_ & bit_for(name)) != 0 ||
                         (ends_ & bit_for(name.substr(name.size() - 2))) != 0;
    return may_fit && any_fits(name);
  }

 private:
  static constexpr std::uint64_t bit_for(std::string_view bytes) {
    return std::uint64_t{1} << ((bytes[0] & 31) * 11 + (bytes[1] & 31)) % 64;
  }

  bool any_fits(std::string_view name) const;

  std::string_view patterns_;
  std::uint64_t starts_ = 0;
  std::uint64_t ends_ = 0;
};

inline bool fits_any(std::string_view name, const Names& names) { return names.fit(name); }

}  // namespace paths_align::store
