#include "select/config.h"

#include <algorithm>

#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/json_file.h"

namespace paths_align::selection {
namespace {

std::vector<std::string> strings(const std::string& key, const Json& value) {
  const auto is_string = [](const Json& item) { return item.is_string(); };
  if (!value.is_array() || !std::all_of(value.begin(), value.end(), is_string)) {
    throw BadJson("\"" + key + "\" must be a list of strings");
  }
  return value.get<std::vector<std::string>>();
}

void set(Config& config, const std::string& key, const Json& value) {
  if (key == "workspace") {
    config.workspace = value.is_string() ? value.get<std::string>() : "";
    if (config.workspace.empty()) throw BadJson("\"workspace\" must be a folder's path");
  } else if (key == "include") {
    config.include = strings(key, value);
  } else if (key == "exclude") {
    config.exclude = strings(key, value);
  } else if (key == "skip_keys") {
    config.skip_keys = strings(key, value);
  } else if (key == "profiles") {
    config.profiles = strings(key, value);
  } else if (key == "also") {
    config.also = strings(key, value);
    for (const std::string& glob : config.also) {
      if (glob.starts_with("~/") || glob.starts_with("../")) {
        throw BadJson("\"also\" reaches only files under the root, and " + glob + " is outside it");
      }
    }
  } else if (key == "links" || key == "blobs") {
    if (!value.is_boolean()) throw BadJson("\"" + key + "\" must be true or false");
    (key == "links" ? config.links : config.blobs) = value.get<bool>();
  } else if (key != "version") {
    throw BadJson("\"" + key +
                  "\" is not a setting; the settings are version, workspace, include, exclude, "
                  "skip_keys, also, links, blobs and profiles");
  }
}

}  // namespace

Config read_config(os::FileSystem& fs, const match::Path& root) {
  const std::string path = root.joined(kConfigName).text();
  Config config;
  if (!fs.exists(path)) return config;
  try {
    // The file is only read, so it may be a link.
    const Json json = parse_versioned(read_all(*fs.open(fs.real_path(path).value_or(path))));
    for (const auto& [key, value] : json.items()) set(config, key, value);
  } catch (const NewerVersion& error) {
    throw Failure(ProblemKind::config, path + ": " + error.what() + ". Upgrade paths_align");
  } catch (const std::runtime_error& error) {
    throw Failure(ProblemKind::config,
                  path + ": " + error.what() + ". Correct the file and run again");
  }
  return config;
}

}  // namespace paths_align::selection
