#pragma once

#include <memory>

#include "store/sqlite/record.h"
#include "store/sqlite/rows.h"
#include "store/store.h"

// SQLite databases. They are edited in place, through SQLite.
namespace paths_align::store::sqlite {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

inline constexpr std::string_view kHeader{"SQLite format 3\0", 16};

// As edit_in_place().
Applied apply(const std::string& path, const RecordSource& source, Direction direction,
              bool dry_run, std::vector<Change>* changes, bool has_spare_thread = false);

}  // namespace paths_align::store::sqlite
