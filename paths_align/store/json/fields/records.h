#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/json/fields/field_cursor.h"
#include "store/json/line_reader.h"
#include "store/policy.h"

// What a policy asks about a record as a whole. The field that decides may come last, so these read
// the record before it is edited. None needs padding.
namespace paths_align::store::json {

bool has_field(std::string_view record, Route field);
// Whether the JSON in `record` has a string at `field` that equals one of `values`.
bool has_value(std::string_view record, Route field, std::span<const std::string> values);

// Sets `routes` to the fields of the scopes that apply to `record`; with no scopes, to everything.
void find_routes(std::string_view record, std::span<const Scope> scopes,
                 std::vector<Route>& routes);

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
