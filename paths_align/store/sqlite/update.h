#pragma once

#include <string>
#include <vector>

#include "store/in_place.h"
#include "store/sqlite/connection.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/record.h"
#include "store/sqlite/schema.h"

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

// The application's triggers do not run, so the full-text indexes that rely on them are kept here.
// An index with its own copy of the text needs none of this: it is rewritten like any table.

struct ContentlessUpkeep {
  // Temporary triggers with just those steps of the application's that write to such an index.
  std::vector<std::string> triggers;
  std::vector<std::string> unreachable;  // indexes that may have the text, and cannot be told
};

ContentlessUpkeep plan_contentless_upkeep(Connection& connection, const Schema& schema,
                                          const Edits& edits);

// After the update: rebuilds each external-content index that reads an edited column.
void rebuild_external_indexes(Connection& connection, const Schema& schema, const Edits& edits);

}  // namespace paths_align::store::sqlite
