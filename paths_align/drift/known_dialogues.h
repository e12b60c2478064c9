#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "select/find_files.h"
#include "support/hash.h"

// .paths_align/dialogues: those that needed nothing at the last run. It only saves time, so one
// that is damaged, of another version or from other circumstances counts as absent.
namespace paths_align::drift {

std::string write_known(const std::vector<selection::Marker>& dialogues, Hash circumstances);
std::optional<selection::KnownMarkers> read_known(std::string_view text, Hash circumstances);

}  // namespace paths_align::drift
