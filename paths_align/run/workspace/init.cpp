#include <algorithm>
#include <map>
#include <set>

#include "drift/drift.h"
#include "profile/project/project.h"
#include "profile/relocation.h"
#include "run/project/project_origin.h"
#include "run/project/project_records.h"
#include "run/runs.h"
#include "run/workspace/mentions.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/json_file.h"
#include "support/text.h"

// paths_align --init: a configuration for what is in the project today.
namespace paths_align::run {
namespace {

using match::Path;

// Beyond this, a list of names would be out of date tomorrow.
constexpr std::size_t kMostNames = 12;

// The glob that takes this name in any folder.
std::string glob_for_name(std::string_view name) {
  return (name.starts_with('!') ? "**/" : "") + selection::glob_for(name).substr(1);
}

std::string_view ending_of(std::string_view path) {
  const std::size_t dot = name_of(path).rfind('.');
  return dot == std::string_view::npos || dot == 0 ? "" : name_of(path).substr(dot);
}

// An application's database and settings may come to hold paths, even if they hold none today.
bool is_application_file(std::string_view key) {
  const std::string_view ending = ending_of(key);
  return ending == ".db" || ending == ".sqlite" || ending == ".sqlite3" ||
         (ending == ".json" && parent_of(key).empty());
}

class Chooser {
 public:
  Chooser(const Session& session, const std::vector<Path>& earlier_roots)
      : session_(session), root_(session.location.top()), has_workspace_(session.has_workspace()) {
    const profile::Applications known = profile::load_applications(session.fs);
    const profile::ProjectFiles files = profile::find_project_files(
        session.fs, root_, {.applications = &known, .workers = session.workers});
    match::Stage rules{drift::guarded_rule(session.fs, root_, root_)};
    for (const Path& root : earlier_roots)
      rules.push_back(drift::guarded_rule(session.fs, root, root_));
    sort_files(files, rules);
    for (const auto& application : known.all) {
      // Whoever else works on the project would not have a profile of this user's own.
      if (application->source().empty() && !application->homes().empty())
        applications_.push_back(application->name());
    }
  }

  // Says in the report's notes what it has chosen.
  Json configuration() const {
    std::vector<std::string>& notes = session_.report.notes;
    const selection::Config& given = session_.config;
    Json json{{"version", 1}};
    const std::string workspace = selection::relative_to(root_, session_.location.workspace);
    if (workspace != selection::Config().workspace)
      json["workspace"] = workspace.empty() ? "." : workspace;
    if (has_workspace_) {
      std::vector<std::string> include = given.include;
      add_all(include, workspace_globs());
      json["include"] = include;
      notes.push_back("  include: " + listed(include));
    }
    if (!given.exclude.empty()) json["exclude"] = given.exclude;
    if (!given.skip_keys.empty()) json["skip_keys"] = given.skip_keys;
    const bool lists_loose_files = has_workspace_ && loose_files_.size() <= kMostNames;
    if (lists_loose_files && !loose_files_.empty()) {
      json["also"] = loose_files_;
      notes.push_back("  also: " + listed(loose_files_));
    }
    if (has_links_ || given.links) json["links"] = true;
    if (has_links_)
      notes.emplace_back("  links: the workspace has absolute links into the project");
    if (given.blobs) json["blobs"] = true;

    std::vector<std::string> profiles = applications_;
    if (!lists_loose_files || !tool_folders_.empty()) {
      profiles.emplace(profiles.begin(), profile::kProject);
      notes.push_back("  profile project: every file under the root" +
                      (tool_folders_.empty()
                           ? ""
                           : ", for " + listed({tool_folders_.begin(), tool_folders_.end()})));
    }
    for (const std::string& name : applications_)
      notes.push_back("  profile " + name + ": you have this application");
    if (!profiles.empty()) json["profiles"] = profiles;
    return json;
  }

 private:
  void note_tool_folders(const profile::ProjectFiles& project) {
    for (const profile::ToolFolder& folder :
         profile::find_tool_folders(session_.fs, root_, project))
      tool_folders_.emplace(folder.path.empty() ? folder.witness.files.front() : folder.path);
    if (!project.git_files.empty() ||
        selection::may_exist(session_.fs, root_.joined(".git/worktrees")))
      tool_folders_.emplace("git's worktrees and submodules");
  }

  void sort_files(const profile::ProjectFiles& project, const match::Stage& rules) {
    note_tool_folders(project);
    const Path& workspace = session_.location.workspace;
    std::vector<selection::FoundFile> files;
    for (const auto& [path, is_link] : project.files) {
      const auto holds_it = [&file = path](const std::string& folder) {
        return is_at_or_below(file, folder);
      };
      if (!is_utf8(path) || std::ranges::any_of(tool_folders_, holds_it)) continue;
      const Path file = root_.joined(path);
      const bool is_inside = workspace.contains(file);
      std::string key = is_inside ? selection::relative_to(workspace, file) : '/' + path;
      if (is_link || !is_inside || !session_.selection.takes(key, false))
        files.push_back({std::move(key), is_link});
    }
    const std::vector<Mentions> mentions = find_mentions(session_, files, rules);
    for (std::size_t i = 0; i < files.size(); ++i) sort_file(files[i], !mentions[i].rules.empty());
    std::ranges::sort(loose_files_);
  }

  void sort_file(const selection::FoundFile& file, bool names_root) {
    const std::string& key = file.key;
    const bool is_outside = selection::is_also_key(key);
    if (!names_root && (is_outside || file.is_link || !is_application_file(key))) return;
    if (std::ranges::any_of(split(key, '/'), selection::is_never_scanned)) {
      tool_folders_.emplace("node_modules");
    } else if (file.is_link && is_outside) {
      tool_folders_.emplace("absolute links");
    } else if (file.is_link) {
      has_links_ = true;
    } else if (is_outside) {
      loose_files_.push_back(selection::glob_for(key.substr(1)));
    } else {
      names_by_ending_[std::string(ending_of(key))].emplace(name_of(key));
    }
  }

  // A few files are named, and many of one kind are taken by their ending.
  std::vector<std::string> workspace_globs() const {
    std::vector<std::string> globs;
    for (const auto& [ending, names] : names_by_ending_) {
      if (names.size() > 3 && !ending.empty()) {
        globs.push_back('*' + glob_for_name(ending));
      } else {
        std::ranges::transform(names, std::back_inserter(globs), glob_for_name);
      }
    }
    return globs;
  }

  const Session& session_;
  const Path& root_;
  const bool has_workspace_;
  std::set<std::string> tool_folders_;  // and other reasons for the `project` profile
  std::map<std::string, std::set<std::string>> names_by_ending_;  // in the workspace
  std::vector<std::string> loose_files_;                          // outside it, as globs
  std::vector<std::string> applications_;
  bool has_links_ = false;
};

void write_configuration(const Session& session) {
  os::FileSystem& fs = session.fs;
  const Path& root = session.location.top();
  const std::string path = root.joined(selection::kConfigName).text();
  if (fs.exists(path))
    throw Failure(ProblemKind::config,
                  path + " exists already. Edit it, or delete it and run --init again");
  const MoveIntent::Project records = plan_records(fs, {root, root}, "");
  const Origin origin = find_origin(session, records.own_before);
  const Json configuration = Chooser(session, origin.roots).configuration();
  if (!session.dry_run) {
    const std::unique_ptr<os::NewFile> file = fs.create(path, true);
    file->append(to_text(configuration));
    file->close();
    fs.flush({path}, {root.text()});
  }
  std::vector<std::string>& notes = session.report.notes;
  notes.insert(notes.begin(), (session.dry_run ? "Would write " : "Wrote ") + path + " with:");
  const bool was_healed = records.own_before && records.own_before->root.same_as(root);
  if (!origin.roots.empty() && was_healed) {
    notes.push_back("Some files still name an earlier place. Run " +
                    profile::migrate_all_command({origin.roots[0], root}));
  } else if (!origin.roots.empty()) {
    notes.push_back("This project was at " + origin.roots[0].text() +
                    ". Run paths_align to heal it.");
  } else if (!session.dry_run && configuration.contains("profiles") && origin.others.empty()) {
    // From now on a move is known to be one, even if it comes before the next paths_align.
    profile::write_own_record(fs, root, records.after);
    profile::write_users_record(fs, records.after);
  }
}

}  // namespace

Report init_config(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::project, write_configuration);
}

}  // namespace paths_align::run
