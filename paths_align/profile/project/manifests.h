#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "profile/project/relative_paths.h"
#include "select/toolchain/toolchain.h"
#include "store/outcome.h"

namespace paths_align::profile {

// The files that hold relative paths: links, and what the toolchains list as manifests.
class Manifests {
 public:
  Manifests(os::FileSystem& fs, const Relocation& relocation,
            const std::vector<selection::Toolchain>& toolchains);

  // Paths are relative to Relocation::folder().
  bool lists(std::string_view path) const;
  // Whether rework() has anything to do or say.
  bool is_concerned(const std::string& path, bool is_link) const;
  // Gives `content` its new relative paths, and adds to the outcome what it did and what it left.
  void rework(const std::string& path, bool is_link, std::string& content,
              store::Outcome& outcome) const;

 private:
  os::FileSystem& fs_;
  const match::Path& folder_;
  RelativePaths paths_;
  std::vector<const selection::Toolchain::Manifest*> manifests_;
  selection::GlobSet any_name_;  // rules out most files in one look
};

}  // namespace paths_align::profile
