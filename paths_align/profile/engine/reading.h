#pragma once

#include <string>
#include <vector>

#include "match/matcher.h"
#include "os/file_system.h"
#include "store/policy.h"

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

}  // namespace paths_align::profile
