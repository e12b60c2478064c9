#pragma once

#include <string>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"

namespace paths_align::selection {

// <root>/.paths_align.json, with the defaults for what it does not say.
struct Config {
  std::string workspace = "workspace";
  std::vector<std::string> include{"dialogue.json", "plan.json", "step_*.json"};
  std::vector<std::string> exclude;
  std::vector<std::string> skip_keys;
  std::vector<std::string> also;
  bool links = false;
  bool blobs = false;
  std::vector<std::string> profiles;
};

// Throws Failure: a run that guessed at a misspelt "exclude" could rewrite what it should not.
Config read_config(os::FileSystem& fs, const match::Path& root);

}  // namespace paths_align::selection
