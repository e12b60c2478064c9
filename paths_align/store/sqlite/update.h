#pragma once

#include "store/sqlite/connection.h"
#include "store/sqlite/edits.h"

namespace paths_align::store::sqlite {

// Makes the edits inside the connection's transaction, which must not be committed if it throws.
// `same_schema` says that the schema version is still that of the edits.
Applied update(Connection& connection, const Edits& edits, bool same_schema);

// Names a value for people: table/column/row.
std::string place_of(const std::string& table, const std::string& column,
                     std::span<const Value> address);

}  // namespace paths_align::store::sqlite
