#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/in_place.h"
#include "store/sqlite/planner.h"
#include "store/sqlite/record.h"

// SQLite files are changed through SQLite, never replaced. Paths are absolute UTF-8.
namespace paths_align::store::sqlite {

inline constexpr std::string_view kHeader{"SQLite format 3\0", 16};

// Works out the edits, gives their record to the sink, and changes no data. For a preview it
// creates, locks and touches nothing beside the database, and throws what apply() would throw.
Outcome plan(const std::string& path, const Request& request, Sink& sink);

// As edit_in_place().
Applied apply(const std::string& path, const RecordSource& source, Direction direction,
              bool dry_run, std::vector<Change>* changes);

// Rewriter::visit_paths_in_text over the values that the policy takes, as gently as a preview.
void visit_paths(const std::string& path, const Policy& policy, json::Rewriter& rewriter,
                 const PathVisitor& visit);

}  // namespace paths_align::store::sqlite
