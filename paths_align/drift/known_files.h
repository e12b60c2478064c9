#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "select/find_files.h"
#include "support/hash.h"

// .paths_align/dialogues: the files that needed nothing at the last run. It only saves time, so one
// that is damaged, of another version or made under other rules counts as absent.
namespace paths_align::drift {

struct KnownFiles {
  selection::KnownMarkers dialogues;
  selection::KnownMarkers loose;  // files that belong to no dialogue, by their own key
};

// `rules` stands for all that "needs nothing" depends on, besides the file itself.
std::string write_known(std::span<const selection::Marker> dialogues,
                        std::span<const selection::Marker> loose, Hash rules);
std::optional<KnownFiles> read_known(std::string_view text, Hash rules);

}  // namespace paths_align::drift
