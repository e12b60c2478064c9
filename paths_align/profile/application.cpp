#include "profile/application.h"

#include <algorithm>

#include "os/process.h"
#include "profile/builtin/profiles.h"
#include "profile/engine/defined_application.h"
#include "profile/engine/locations.h"
#include "profile/engine/names.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/json_file.h"

namespace paths_align::profile {
namespace {

// A relative value is ignored, as it would let the current folder, a repository, define profiles.
std::string user_profile_folder() {
  const auto absolute = [](const std::optional<std::string>& path) {
    return path && match::Path::parse(*path) ? *path : "";
  };
  std::string config = absolute(os::environment("XDG_CONFIG_HOME"));
  if (config.empty() && os::is_windows()) config = absolute(os::environment("APPDATA"));
  if (const std::string home = absolute(os::home_directory()); config.empty() && !home.empty())
    config = join(home, ".config");
  return config.empty() ? config : join(config, "paths_align/profiles");
}

void add_user_profile(os::FileSystem& fs, const std::string& path, Applications& applications) {
  const std::optional<std::string> text = read_file(fs, fs.real_path(path).value_or(path));
  if (!text) return;
  Definition definition = parse_definition(*text, this_system());
  const auto has_its_name = [&](const auto& other) { return other->name() == definition.name; };
  if (definition.name == "project" || std::ranges::any_of(applications.all, has_its_name))
    throw BadJson("another profile has the name " + definition.name);
  applications.all.push_back(make_application(fs, std::move(definition), path));
}

}  // namespace

Applications load_applications(os::FileSystem& fs) {
  Applications applications;
  for (const std::string_view text : builtin_profiles())
    applications.all.push_back(make_application(fs, parse_definition(text, this_system()), ""));

  const std::string named = user_profile_folder();
  const std::string folder = named.empty() ? "" : real_place(fs, named);
  if (folder.empty() || fs.status(folder).type != os::FileType::directory) return applications;
  for (const Found& file : find_below(fs, folder, "*.json")) {
    try {
      add_user_profile(fs, file.path, applications);
    } catch (const BadJson& error) {
      applications.problems.push_back(
          {file.path, "config",
           std::string("this profile cannot be used: ") + error.what() + ". Mend or remove it"});
    } catch (const os::Error& error) {
      applications.problems.push_back(problem_from(error, file.path));
    }
  }
  return applications;
}

}  // namespace paths_align::profile
