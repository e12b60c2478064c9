#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/json/fields/field_cursor.h"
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

}  // namespace paths_align::store::json
