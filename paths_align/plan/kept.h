#pragma once

#include <string>

#include "select/toolchain/survey.h"
#include "store/input.h"

// A file is kept if something else vouches for its bytes, or if it is a record of the past. These
// say what it is, or nothing if it may change. Ask only about a file that holds an old path: they
// may read all of it.
namespace paths_align::plan {

// By what the toolchains seal, and then by the general signs.
std::string kept_as(selection::Survey& survey, store::Input& input);
// By the toolchains alone, for a file that cannot be opened.
std::string kept_as(selection::Survey& survey, const std::string& path);

}  // namespace paths_align::plan
