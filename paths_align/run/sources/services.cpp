
#include <algorithm>

#include "match/ascii.h"
#include "os/process.h"
#include "profile/git/files.h"
#include "profile/project/project.h"
#include "run/sources/sources.h"
#include "select/glob.h"
#include "select/location.h"
#include "store/dialect/dialect.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

#if !defined(_WIN32)
// Swaps one line and keeps the rest, however the table has been edited meanwhile. If the table
// cannot be read, it is not written.
constexpr const char* kSwapCronLine =
    R"(t=$(crontab -l) && printf "%s\n" "$t" | while IFS= read -r l; do )"
    R"([ "$l" = "$1" ] && l=$2; printf "%s\n" "$l"; done | crontab -)";

// The system's table belongs to the account, so it has nothing to do with a run under another HOME.
// A project must not choose the program, as it could through a PATH that leads into it.
std::optional<std::string> find_crontab(os::FileSystem& fs, const match::Path& project) {
  const std::string search_path = os::environment("PATH").value_or("");
  for (const std::string_view folder : split(search_path, ':')) {
    const std::string program = join(folder, "crontab");
    if (!folder.starts_with('/') || !selection::may_exist(fs, selection::typed_path(program)))
      continue;
    const std::string real = fs.real_path(program).value_or("");
    if (real.empty() || is_at_or_below(real, fs.real_path(project.text()).value_or("/"))) continue;
    const bool is_systems = parent_of(real) == "/usr/bin" || parent_of(real) == "/bin";
    const auto home = selection::home_folder();
    const auto own_home = match::Path::parse(os::account_home().value_or(""));
    const bool is_own_home = home && own_home && selection::same_folder(fs, *home, *own_home);
    return is_own_home || !is_systems ? std::optional(program) : std::nullopt;
  }
  return std::nullopt;
}

void name_cron_jobs(const Moving& moving, Report& report) {
  const auto program = find_crontab(moving.runs.fs, moving.intent.folder());
  if (!program) return;
  const std::string table = os::output_of({*program, "-l"});
  const store::Policy policy{.is_history = false};
  store::text::Editor editor(policy, moving.relocation.matcher());
  editor.start(table);
  store::dialect::edit_settings(editor, *store::dialect::dialect_of_file("crontab"));
  for (const store::Fault& fault : editor.outcome().problems)
    report.leftovers.push_back({"crontab", "cron job", "run crontab -e: " + fault.message});

  const std::string mended = editor.edited_text();
  std::string_view lines_after = mended;
  for (const std::string_view line : split(table, '\n')) {
    const std::string after(take_until(lines_after, '\n'));
    if (after == line || line.substr(line.find_first_not_of(" \t")).starts_with('#')) continue;
    const std::string command =
        command_line({"sh", "-c", kSwapCronLine, "sh", std::string(line), after}, false);
    report.leftovers.push_back({"crontab", "cron job", command, command});
  }
}
#endif

// Compose drops every other character of the folder's name.
std::string compose_name(const match::Path& folder) {
  std::string name;
  for (const char c : name_of(folder.text())) {
    if (match::is_alnum(c) || (!name.empty() && match::is_one_of(c, "_-")))
      name += match::to_lower(c);
  }
  return name;
}

void name_compose_volumes(const Moving& moving, const profile::Move& move, Report& report) {
  const std::string name = compose_name(move.from);
  if (name.empty() || name == compose_name(move.to)) return;
  const auto sets = [&](const std::string& file, const std::string& key) {
    const auto path = moving.runs.fs.real_path(moving.intent.folder().joined(file).text());
    if (!path) return false;
    const auto text = profile::git::read_small_file(moving.runs.fs, selection::typed_path(*path));
    return ('\n' + text.value_or("")).find('\n' + key) != std::string::npos;
  };
  const selection::GlobSet names({"/compose*.y*ml", "/docker-compose*.y*ml"});
  std::string with_volumes;
  for (const profile::ProjectFiles::File& file : moving.files.files) {
    if (!name_of(file.path).ends_with("ml") || !names.verdict(file.path, false)) continue;
    if (sets(file.path, "name:")) return;
    if (sets(file.path, "volumes:")) with_volumes = std::max(with_volumes, file.path);
  }
  const std::string variable = "COMPOSE_PROJECT_NAME";
  if (with_volumes.empty() || sets(".env", variable) || sets(".env", "export " + variable)) return;

  const std::string line = variable + '=' + name;
  const std::string file = move.to.joined(".env").text();
  // The last line of the file may lack its end.
  const std::string command = os::is_windows()
                                  ? ""
                                  : command_line({"printf", R"(\n%s\n)", line}, false) + " >> " +
                                        command_line({file}, false);
  report.leftovers.push_back({with_volumes, "Compose's volumes, which are named after the folder",
                              command.empty() ? "add " + line + " to " + file : command, command});
}

}  // namespace

// The jobs and the volumes of a copy stay with its original.
void name_services(const Moving& moving) {
  const MoveIntent& intent = moving.intent;
  if (!intent.proven_move || !intent.applies(profile::kProject) || !intent.only.empty() ||
      moving.is_copy())
    return;
  const auto look = [&](const std::string& name, const auto& attempt) {
    try {
      attempt();
    } catch (const os::Error& error) {
      moving.runs.add_unverified(problem_from(error, name));
    }
  };
  look(".", [&] { name_compose_volumes(moving, *intent.proven_move, moving.runs.report); });
#if !defined(_WIN32)
  look("crontab", [&] { name_cron_jobs(moving, moving.runs.report); });
#endif
}

}  // namespace paths_align::run
