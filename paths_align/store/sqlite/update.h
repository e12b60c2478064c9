#pragma once

#include <vector>

#include "store/in_place.h"
#include "store/sqlite/connection.h"
#include "store/sqlite/record.h"

namespace paths_align::store::sqlite {

struct Updated {
  Applied applied;
  // Under keep_existing_rows: for each table of the record, which of its rows were left because
  // another row has their new key.
  std::vector<std::vector<bool>> clashing;
};

// Makes the edits inside the connection's transaction, which must not be committed if it throws.
// `same_schema` says that the schema version is still that of the edits. `changes` may be null.
Updated update(Connection& connection, const Record& record, bool same_schema,
               std::vector<Change>* changes);

}  // namespace paths_align::store::sqlite
