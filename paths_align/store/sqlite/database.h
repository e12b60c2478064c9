#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "match/matcher.h"
#include "store/in_place.h"
#include "store/json/rewriter.h"

// SQLite files are changed through SQLite, never replaced. Paths are absolute UTF-8.
namespace paths_align::store::sqlite {

inline constexpr std::string_view kHeader{"SQLite format 3\0", 16};

struct Plan {
  Outcome outcome;
  std::string edits;  // each value's place, old text and new text, in a versioned format
};

// Works out the edits and changes no data. With `dry_run` it creates, locks and touches nothing
// beside the database, and throws what apply() would throw for a clash.
Plan plan(const std::string& path, json::Rewriter& rewriter, const match::Matcher& matcher,
          bool dry_run);

// In one durable transaction, sets each value that is still as the edits expect. Doing it again
// changes nothing. With `dry_run` it only counts, as gently as plan() does.
Applied apply(const std::string& path, std::string_view edits, Direction direction, bool dry_run);

// Rewriter::visit_paths_in_text over every TEXT value, as gently as a dry run.
void visit_paths(const std::string& path, json::Rewriter& rewriter,
                 const json::StringVisitor& visit);

}  // namespace paths_align::store::sqlite
