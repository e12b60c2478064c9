#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "match/matcher.h"
#include "os/file_system.h"
#include "profile/engine/definition.h"
#include "store/sqlite/rows.h"

// What a profile can ask of a database, beyond rewriting the paths in it.
namespace paths_align::profile {

// The first of these fields that the file lacks, written as a profile writes it. Any kind of file.
std::optional<std::string> missing_field(os::FileSystem& fs, const std::string& file,
                                         const std::vector<store::Field>& fields);
// As paths_in(), but a field that ends in `*` gives only the keys there.
std::vector<match::Path> projects_listed_in(os::FileSystem& fs, const std::string& file,
                                            const std::vector<store::Field>& fields);

bool is_skipped_row(const FileRule& rule, const std::string& key);
// Narrows the scopes to the rows that the rule does not skip.
void leave_out_rows(const std::string& database, const FileRule& rule,
                    std::vector<store::Scope>& scopes);
std::uint64_t count_moved_rows(const std::string& database, const store::Field& column,
                               const match::Matcher& rules);
// For columns that hold the end of another column's path, as `api` is the end of `/code/shop/api`.
std::vector<store::sqlite::RowRule> relative_path_rules(const std::string& database,
                                                        const FileRule& rule,
                                                        const match::Matcher& rules);

}  // namespace paths_align::profile
