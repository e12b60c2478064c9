#include "profile/application.h"

#include <algorithm>

#include "profile/builtin/profiles.h"
#include "profile/engine/defined_application.h"
#include "profile/engine/locations.h"
#include "profile/engine/names.h"
#include "select/user_state.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/json_file.h"

namespace paths_align::profile {
namespace {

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

  for (const std::string& file : selection::users_definitions(fs, "profiles")) {
    try {
      add_user_profile(fs, file, applications);
    } catch (const BadJson& error) {
      applications.problems.push_back(
          {file, kind_name(ProblemKind::config),
           std::string("this profile cannot be used: ") + error.what() + ". Mend or remove it"});
    } catch (const os::Error& error) {
      applications.problems.push_back(problem_from(error, file));
    }
  }
  return applications;
}

}  // namespace paths_align::profile
