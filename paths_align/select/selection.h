#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "select/config.h"
#include "select/glob.h"
#include "support/hash.h"

namespace paths_align::selection {

class Survey;

// Names that no option can select: other tools' stores, secrets and our own files.
bool is_never_scanned(std::string_view name);

// Which files a run reads, and which of their keys it leaves alone.
struct Selection {
  Selection(os::FileSystem& fs, const Config& config);

  // Whether a walk would reach this key and, for a file, select it.
  bool takes(std::string_view key, bool is_folder) const;

  GlobSet include;
  GlobSet exclude;
  GlobSet also;
  std::vector<std::string> also_patterns;
  std::vector<std::string> skip_keys;
  bool links = false;
  bool blobs = false;
  Hash fingerprint = 0;
  std::shared_ptr<Survey> survey;  // tells which of the selected files are kept all the same
};

}  // namespace paths_align::selection
