#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "os/file_system.h"
#include "paths_align/report.h"
#include "select/location.h"
#include "select/selection.h"
#include "support/parallel.h"

// The files that a selection takes, in a workspace and under its root.
namespace paths_align::selection {

// A file that speaks for its folder: as long as it is unchanged, so is all that lies with it.
struct Marker {
  std::string key;
  os::Status status;       // only identity, size and change time count
  bool has_inner = false;  // another marker lies below its folder
  bool unchanged = false;  // it is known, so its folder's files were passed over

  bool is_still(const os::Status& now) const {
    return now.type != os::FileType::missing && now.id == status.id && now.size == status.size &&
           now.changed == status.changed;
  }
};

// By the key of the marker's folder.
using KnownMarkers = std::unordered_map<std::string, Marker>;

struct FoundFile {
  std::string key;
  bool is_link = false;
  std::optional<std::size_t> marker;  // the nearest one above it
};

// Something that the walk could not look into. `problem.path` is a key.
struct Obstacle {
  Report::Problem problem;
  std::optional<std::size_t> marker;
};

struct Found {
  std::vector<FoundFile> files;  // those of one folder stand together
  std::vector<Marker> markers;
  std::vector<Obstacle> unreadable;  // folders
  std::vector<Obstacle> hidden;      // links that hide something, and selected special files
  std::vector<std::string> unselected;
  std::vector<std::string> idle_also;  // the `also` globs that match nothing
};

struct FindOptions {
  Workers workers;
  std::string_view marker_name;  // in any letter case; empty for no markers
  const KnownMarkers* known = nullptr;
  bool with_also = true;
  bool list_unselected = false;  // workspace files that no `include` takes
};

// Follows no link.
Found find_files(os::FileSystem& fs, const Location& location, const Selection& selection,
                 const FindOptions& options);

}  // namespace paths_align::selection
