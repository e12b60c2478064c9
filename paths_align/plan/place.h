#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace paths_align::plan {

// A folder in which a run may change things, such as a workspace or an application's home.
struct Place {
  std::string name;
  std::string folder;  // absolute, and there before the run begins
};

// The name of a place that holds nothing of the run but a project's own folder, which it renames.
inline constexpr std::string_view kParentPlace = "parent";

using PlaceId = std::uint32_t;

struct FileRef {
  PlaceId place = 0;
  std::string relative;  // with `/`

  bool operator==(const FileRef&) const = default;
};

// The places of one run. They may lie on different disks, and inside each other.
class Places {
 public:
  // Adding the same place again returns the same number.
  PlaceId add(const std::string& name, const std::string& folder) {
    for (PlaceId id = 0; id < places_.size(); ++id) {
      if (places_[id].name == name && places_[id].folder == folder) return id;
    }
    places_.push_back({name, folder});
    return static_cast<PlaceId>(places_.size() - 1);
  }

  const std::vector<Place>& all() const { return places_; }
  const Place& at(PlaceId id) const { return places_.at(id); }
  Place& at(PlaceId id) { return places_.at(id); }
  std::string absolute(const FileRef& file) const {
    return join(at(file.place).folder, file.relative);
  }

 private:
  std::vector<Place> places_;
};

}  // namespace paths_align::plan
