#pragma once

#include <map>
#include <string>
#include <vector>

#include <deque>
#include "store/json/rewriter.h"
#include "store/sqlite/record.h"
#include "store/sqlite/rows.h"
#include "store/sqlite/schema.h"

namespace paths_align::store::sqlite {

// What to change in a database.
struct Request {
  const Policy& policy;
  const match::Matcher& matcher;
  const std::vector<RowRule>& row_rules;
  std::deque<json::Rewriter>& rewriters;  // at least one for each thread
  unsigned threads = 1;
};

// By table: which of the rows that would change, in the order of a scan, are to stay as they are.
using KeptRows = std::map<std::string, std::vector<bool>>;

// Reads the tables that the request reaches, and gives the writer each row that changes.
Outcome plan_rows(Connection& connection, const Schema& schema, const Request& request,
                  const KeptRows& kept, RecordWriter& writer);

}  // namespace paths_align::store::sqlite
