#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/json/line_reader.h"
#include "store/policy.h"

namespace paths_align::store::json {

// Looks for the policy's signatures in what the policy takes. Immutable, so threads share it.
class SignatureSearch {
 public:
  explicit SignatureSearch(const Policy& policy);

  // `record` is UTF-8, and needs no padding. `take` stands in for the policy's.
  bool finds_in(std::string_view record, std::span<const Scope> take) const;
  bool finds_in_lines(Lines lines) const;

 private:
  const Policy& policy_;
  // What all of the keys end with. Text without it need not be parsed.
  std::string ending_;
};

}  // namespace paths_align::store::json
