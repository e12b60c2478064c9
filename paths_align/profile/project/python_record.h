#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "profile/splices.h"

// Python's installers list each file of a package, with its digest and size, in a file RECORD.
namespace paths_align::profile {

bool is_python_record(std::string_view path);

struct Rewritten {
  std::string before;
  std::string after;
};

// Brings up to date the lines that were right before the run. `rewritten` is asked about each
// listed path, and knows those that the run changes.
SplicedFile update_python_record(
    std::string content,
    const std::function<std::optional<Rewritten>(std::string_view path)>& rewritten);

}  // namespace paths_align::profile
