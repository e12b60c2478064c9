#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <string_view>

namespace paths_align::cli {
namespace {

constexpr const char* kAlignHelp =
    R"(Heal the absolute paths stored in a workspace after its folder has moved.

Usage: paths_align [OPTIONS] [--full]
       paths_align [OPTIONS] [--strict] -- CMD...
       paths_align [OPTIONS] --all | --init | --doctor [--all]
)";

constexpr const char* kAlignExamples = R"(Examples:
  paths_align                        heal, from anywhere in the repository
  paths_align --all                  repair the whole project: venv, worktrees, settings
  paths_align --dry-run --diff       show each change and make none
  paths_align --check --no-drift     in CI: fail if a recorded alias is not applied
  paths_align -- python bridge.py    heal, then start the application
  paths_align --doctor               find out which outside folder was renamed
  paths_align --doctor --all         from anywhere: find the projects that agents have lost
  paths_align --all -- claude        as an alias: follow any move, then start the agent
)";

constexpr const char* kMigrateHelp =
    R"(Rewrite one folder's path to another: in a workspace's files or, with --all, in
the moved folder, your settings and the applications that remember it.

Usage: paths_migrate [OPTIONS] OLD NEW --all [--move]
       paths_migrate [OPTIONS] OLD NEW [--record]
       paths_migrate [OPTIONS] --list | --forget OLD | --profiles
       paths_migrate [OPTIONS] --undo | --history | --prune [--all]
)";

constexpr const char* kMigrateExamples = R"(Examples:
  paths_migrate ~/code/shop ~/work/store --all --move
  paths_migrate ~/Photos ~/Library/Photos --dry-run --diff
  paths_migrate "D:\Photos" "E:\Library\Photos" --record
  paths_migrate /srv/old /srv/new --workspace logs --include "*.jsonl"
  paths_migrate --undo
)";

constexpr const char* kFooter = R"(
Stop the application first, or it may save the old paths again.
Exit codes: 0 done, or nothing to do; 1 stale paths found; 2 usage error or problem.
)";

// An unset shell variable must not fall back to a default folder.
const CLI::Validator& not_empty() {
  static const CLI::Validator validator(
      [](const std::string& value) { return value.empty() ? "it must not be empty" : ""; }, "");
  return validator;
}

// Each value is taken as typed. Bound to the vector itself, a recent CLI11 would read the glob
// `[Tt]em[Pp]` as a list, and strip its outer brackets.
CLI::Option* add_repeatable(CLI::App& app, const char* name, const char* value,
                            std::vector<std::string>& target, const char* help) {
  return app.add_option(name)
      ->description(help)
      ->option_text(value)
      ->take_all()
      ->check(not_empty())
      ->each([&target](const std::string& text) { target.push_back(text); });
}

void add_output_options(CLI::App& app, Request& request) {
  app.add_flag(
      "--diff", request.options.diff,
      "Show each change and each near miss. Without\n--dry-run, the changes are also made");
  app.add_flag("--stat", request.stat, "Show each changed file with its count");
  app.add_flag("--near-misses", request.only_near_misses,
               "Show only text that looks like the old path and\nis left alone; implies --dry-run");
  app.add_flag("--json", request.json, "Print one JSON report and nothing else");
  app.add_flag("-q,--quiet", request.quiet, "Print only problems and warnings");
  app.add_option("--color")
      ->description("auto (the default), always or never")
      ->option_text("WHEN")
      ->take_last()
      ->check(CLI::IsMember({"auto", "always", "never"}))
      ->each([&request](const std::string& when) {
        request.colour = when == "always"  ? Colour::always
                         : when == "never" ? Colour::never
                                           : Colour::automatic;
      });
}

void add_shared_options(CLI::App& app, Request& request) {
  Options& options = request.options;
  const auto add_folder = [&](const char* name, std::string& target, const char* help) {
    app.add_option(name, target, help)->option_text("DIR")->check(not_empty());
  };
  add_folder("--root", options.root, "The repository root (default: found from here)");
  add_folder("--workspace", options.workspace, "The folder to scan (default: <root>/workspace)");
  add_repeatable(
      app, "--include", "GLOB", options.include,
      "Files to read, in place of dialogue.json, plan.json\nand step_*.json; repeatable");
  add_repeatable(app, "--exclude", "GLOB", options.exclude,
                 "Files or folders to pass over; repeatable");
  add_repeatable(app, "--skip-key", "NAME", options.skip_keys,
                 "Leave all under this key alone, as under \"thinking\";\nrepeatable");
  app.add_flag("--links", options.links, "Also re-point absolute symbolic links");
  app.add_flag("--blobs", options.blobs, "Also rewrite SQLite BLOBs that are UTF-8 text");
  app.add_flag("-n,--dry-run", options.dry_run, "Report what would be done, and touch nothing");
  app.add_flag("--check", options.check, "A dry run over every file; exit 1 if any is stale");
  add_output_options(app, request);
  app.add_option("-j,--jobs", options.jobs, "Threads (default: one for each processor, up to 12)")
      ->option_text("N")
      ->check(CLI::Range(1, 1024));
  app.set_version_flag("--version", request.program_name() + " " + std::string(version()),
                       "Print the version");
}

void add_profile_options(CLI::App& app, Options& options, const char* help_for_all) {
  CLI::Option* all = app.add_flag("--all", options.all, help_for_all);
  add_repeatable(app, "--profile", "NAME", options.profiles,
                 "As --all, but only this profile; repeatable")
      ->excludes(all);
  add_repeatable(app, "--also", "DIR", options.also,
                 "Repair this folder too, such as a project that\ndepends on the moved one; with "
                 "--all, repeatable");
}

void parse(CLI::App& app, std::vector<std::string>& arguments) {
  std::ranges::reverse(arguments);  // as CLI11 takes them
  app.parse(arguments);
}

void parse_align(CLI::App& app, std::vector<std::string> arguments, Request& request) {
  const auto dashes = std::ranges::find(arguments, "--");
  const bool is_gate = dashes != arguments.end();
  if (is_gate) request.command.assign(dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());

  add_profile_options(app, request.options,
                      "Repair the whole project, your settings and every known\napplication, "
                      "working out where the project was");
  const auto* init =
      app.add_flag("--init")->description("Write .paths_align.json for what is found here");
  app.add_flag("--full", request.options.full,
               "Scan every file, and apply earlier roots that are gone");
  const auto* no_drift = app.add_flag("--no-drift")->description("Apply only the aliases");
  app.add_flag("--strict", request.strict, "With -- CMD: do not run CMD after a problem");
  const auto* doctor = app.add_flag("--doctor")
                           ->description(
                               "List stored folders that no longer exist. With --all,\nthe "
                               "projects that applications remember and that are gone");
  parse(app, arguments);

  request.options.drift = no_drift->count() == 0;
  if (doctor->count() > 0) request.action = Action::doctor;
  if (init->count() > 0) request.action = Action::init;
  const bool has_profiles = request.options.all || !request.options.profiles.empty();
  if (init->count() > 0 && (is_gate || has_profiles || doctor->count() > 0))
    throw CLI::ValidationError("--init does not go with --all, --profile, --doctor or -- CMD");
  if (has_profiles && !request.options.drift)
    throw CLI::ValidationError("--all and --profile do not go with --no-drift");
  if (!has_profiles && !request.options.also.empty())
    throw CLI::ValidationError("--also goes with --all or --profile");
  request.options.at_start = is_gate && has_profiles;
  if (is_gate && request.command.empty()) throw CLI::ValidationError("a command must follow --");
  if (request.strict && !is_gate) throw CLI::ValidationError("--strict goes with -- CMD");
  if (is_gate && doctor->count() > 0)
    throw CLI::ValidationError("--doctor does not go with -- CMD");
}

void parse_migrate(CLI::App& app, std::vector<std::string> arguments, Request& request) {
  const auto* old_path = app.add_option("OLD", request.old_path)->check(not_empty());
  const auto* new_path = app.add_option("NEW", request.new_path)->check(not_empty());
  add_profile_options(app, request.options,
                      "Repair all that is under NEW, your settings and every known\napplication. "
                      "Also makes --undo, --history and --prune\nreach such runs");
  app.add_flag("--move", request.options.move, "Also rename the folder OLD to NEW; needs --all");
  app.add_flag("--force", request.options.force,
               "Take OLD and NEW as given, even if they look like\na slip or a copy; needs --all");
  const auto* profiles =
      app.add_flag("--profiles")->description("List the profiles, and where each was found");
  app.add_flag("--record", request.options.record,
               "Keep the move as an alias that paths_align applies");
  const auto* list = app.add_flag("--list")->description("Show the aliases and their states");
  const auto* forget =
      app.add_option("--forget", request.old_path, "Remove the alias with this OLD")
          ->option_text("OLD");
  const auto* undo =
      app.add_flag("--undo")->description("Take back the last run that changed something");
  const auto* history = app.add_flag("--history")->description("List the runs that can be undone");
  const auto* prune =
      app.add_flag("--prune")->description("Delete all copies of replaced files, and all undo");
  parse(app, arguments);

  const std::initializer_list<std::pair<const CLI::Option*, Action>> actions{
      {old_path, Action::migrate}, {list, Action::list},   {forget, Action::forget},
      {history, Action::history},  {prune, Action::prune}, {undo, Action::undo},
      {profiles, Action::profiles}};
  int chosen = 0;
  for (const auto& [option, action] : actions) {
    if (option->count() == 0) continue;
    request.action = action;
    ++chosen;
  }
  if (chosen != 1 || old_path->count() != new_path->count()) {
    throw CLI::ValidationError(
        "give either OLD and NEW, or one of --list, --forget OLD, --undo, --history, --prune and "
        "--profiles");
  }
  if (request.options.record && request.action != Action::migrate) {
    throw CLI::ValidationError("--record goes with OLD NEW");
  }
  if (request.options.move && request.action != Action::migrate)
    throw CLI::ValidationError("--move goes with OLD NEW --all");
  const bool has_profiles = request.options.all || !request.options.profiles.empty();
  if (request.options.force && (request.action != Action::migrate || !has_profiles))
    throw CLI::ValidationError("--force goes with OLD NEW --all");
  if (!request.options.also.empty() && request.action != Action::migrate)
    throw CLI::ValidationError("--also goes with OLD NEW --all");
  if (has_profiles && (request.action == Action::list || request.action == Action::forget)) {
    throw CLI::ValidationError("--all and --profile do not go with --list or --forget");
  }
}

// The two commands are easily mixed up. Empty unless `words`, which `program` did not understand,
// were meant for the other one.
std::string advice_for_other_command(Program program, const std::vector<std::string>& words) {
  static constexpr std::array<std::string_view, 5> kOnlyAlign{"--doctor", "--init", "--full",
                                                              "--no-drift", "--strict"};
  static constexpr std::array<std::string_view, 9> kOnlyMigrate{
      "--undo",   "--history", "--prune", "--list",    "--forget",
      "--record", "--move",    "--force", "--profiles"};
  const bool is_align = program == Program::align;
  for (const std::string& word : words) {
    const std::string option = word.substr(0, word.find('='));
    if ((is_align ? std::ranges::count(kOnlyMigrate, option)
                  : std::ranges::count(kOnlyAlign, option)) == 0)
      continue;
    return (option + " belongs to the other command: ")
        .append(is_align ? "paths_migrate " : "paths_align ")
        .append(option);
  }
  const bool has_two_paths =
      words.size() == 2 && !words[0].starts_with('-') && !words[1].starts_with('-');
  return is_align && has_two_paths ? "two paths go to the other command: paths_migrate OLD NEW"
                                   : "";
}

std::string refusal(const CLI::App& app, Program program, const CLI::ParseError& error) {
  const std::string advice = advice_for_other_command(program, app.remaining());
  const bool is_about_align = (program == Program::align) == advice.empty();
  return (advice.empty() ? error.what() : advice) + ". See " +
         (is_about_align ? "paths_align" : "paths_migrate") + " --help";
}

std::string help_text(const CLI::App& app, bool is_align) {
  CLI::Formatter formatter;
  formatter.column_width(24);
  const std::string options = formatter.make_group(
      "Options", false,
      app.get_options([](const CLI::Option* option) { return option->nonpositional(); }));
  return (is_align ? kAlignHelp : kMigrateHelp) + options + "\n" +
         (is_align ? kAlignExamples : kMigrateExamples) + kFooter;
}

}  // namespace

Request parse_arguments(Program program, std::vector<std::string> arguments) {
  Request request{program};
  const auto options_end = std::ranges::find(arguments, "--");
  const bool wants_json = std::find(arguments.begin(), options_end, "--json") != options_end;

  CLI::App app;
  app.allow_windows_style_options(false);  // `/srv/a` is a path on Windows too
  app.set_help_flag("-h,--help", "Print this help");
  add_shared_options(app, request);
  try {
    (program == Program::align ? parse_align : parse_migrate)(app, std::move(arguments), request);
    if (request.only_near_misses) request.options.dry_run = request.options.diff = true;
  } catch (const CLI::CallForHelp&) {
    request.action = Action::show_text;
    request.text = help_text(app, program == Program::align);
  } catch (const CLI::CallForVersion& shown) {
    request.action = Action::show_text;
    request.text = std::string(shown.what()) + "\n";
  } catch (const CLI::ParseError& error) {
    request.action = Action::refuse;
    request.text = refusal(app, program, error);
    request.json = wants_json;
    request.command.clear();
  }
  return request;
}

}  // namespace paths_align::cli
