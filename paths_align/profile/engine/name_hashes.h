#pragma once

#include <string>
#include <string_view>
#include <vector>

// The hashes that a name's template may use.
namespace paths_align::profile {

std::vector<std::string> name_hashes();
// Without an `encoding`, it is written as its makers write it. Only digests have another.
std::string hashed(std::string_view text, std::string_view hash, std::string_view encoding);

}  // namespace paths_align::profile
