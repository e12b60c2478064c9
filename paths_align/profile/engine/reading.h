#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "match/matcher.h"
#include "os/file_system.h"
#include "profile/engine/definition.h"
#include "store/policy.h"
#include "store/sqlite/rows.h"

// Questions about one file, of any kind. They change nothing, and may be asked from any thread.
namespace paths_align::profile {

// The paths in these fields, or anywhere if none is given, in the file's order.
std::vector<match::Path> paths_in(os::FileSystem& fs, const std::string& file,
                                  const std::vector<store::Field>& fields);
// The first of those or, if no field is given, the file's first line.
std::optional<match::Path> first_path_in(os::FileSystem& fs, const std::string& file,
                                         const std::vector<store::Field>& fields);
// Whether a plan with this policy would change the file or stumble over an old path in it.
bool would_change(os::FileSystem& fs, const std::string& file, const store::Policy& policy,
                  const match::Matcher& rules);
// What a plan with this policy would make of a file that is no database.
std::string rewritten_content(os::FileSystem& fs, const std::string& file,
                              const store::Policy& policy, const match::Matcher& rules);
// A string in a TOML or JSON file. Empty if there is none.
std::string read_setting(os::FileSystem& fs, const std::string& file, const store::Field& field);
bool is_database(os::FileSystem& fs, const std::string& file);

// What a profile can ask of a database, beyond rewriting the paths in it.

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
