#pragma once

#include <set>

#include "store/sqlite/connection.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/schema.h"

// Foreign keys are off during an update, so that no ON UPDATE action runs. They are checked here.
namespace paths_align::store::sqlite {

// The rows with no parent, as (table, rowid, parent, key number), around the edited tables.
std::multiset<Row> orphans(Connection& connection, const Schema& schema, const Edits& edits);
// Throws if a row is an orphan `after` the update that was none `before`.
void refuse_new_orphans(std::multiset<Row> before, const std::multiset<Row>& after);

}  // namespace paths_align::store::sqlite
