#include "profile/application.h"

#include <algorithm>
#include <array>

#include "profile/builtin/profiles.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/json_file.h"
#include "support/lists.h"

namespace paths_align::profile {
namespace {

// A user may have written a profile before a release had one for that application. These names were
// taken from the start.
constexpr std::array<std::string_view, 7> kReservedNames{
    "project", "home", "claude-code", "codex", "gemini-cli", "opencode", "vscode"};

void add_user_profile(os::FileSystem& fs, const std::string& path, Applications& applications) {
  const std::optional<std::string> text = read_file(fs, fs.real_path(path).value_or(path));
  if (!text) return;
  Definition definition = parse_definition(*text, fs.system().name);
  const bool is_early = definition.version == 1;
  auto own = std::make_unique<Application>(fs, std::move(definition), path);
  const auto is_reserved = [](const auto& one) { return has_item(kReservedNames, one->name()); };
  const auto has_its_name = [&](const auto& other) { return other->name() == own->name(); };
  const auto is_its_home = [&](const std::string& home) { return has_item(own->homes(), home); };
  std::erase_if(applications.all, [&](const auto& other) {
    return other->source().empty() && !is_reserved(other) &&
           (has_its_name(other) || (is_early && std::ranges::any_of(other->homes(), is_its_home)));
  });
  if (is_reserved(own) || std::ranges::any_of(applications.all, has_its_name))
    throw BadJson("another profile has the name " + own->name());
  applications.all.push_back(std::move(own));
}

}  // namespace

Applications load_applications(os::FileSystem& fs) {
  Applications applications;
  for (const auto& [name, text] : builtin_profiles())
    applications.all.push_back(
        std::make_unique<Application>(fs, parse_definition(text, fs.system().name), ""));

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
