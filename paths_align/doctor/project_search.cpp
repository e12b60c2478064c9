#include "doctor/project_search.h"

#include <algorithm>
#include <deque>
#include <map>

#include "doctor/appearance.h"
#include "os/process.h"
#include "plan/fault.h"
#include "profile/git/files.h"
#include "profile/home/home_files.h"
#include "profile/project/record.h"
#include "profile/project/witnesses.h"
#include "select/location.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::doctor_detail {
namespace {

using match::Path;

constexpr std::size_t kDeepestSearch = 6;
constexpr std::size_t kMostFolders = 50'000;
constexpr std::size_t kMostEntries = 2'000'000;

// Each outweighs all before it.
enum Sign : unsigned { kHasItsFiles = 1, kHasItsCommit = 2, kHasWitness = 4, kHasRecord = 8 };

struct Lead {
  unsigned signs = 0;
  std::string evidence;
};

// Nobody moves a project into these, and they are large.
bool is_passed_over(std::string_view name) {
  return name.starts_with('.') || name == "node_modules" || name == "site-packages" ||
         name == "Library" || name == "AppData";
}

class ProjectSearch {
 public:
  ProjectSearch(run::UserRuns& runs, const std::vector<Clues>& lost)
      : runs_(runs), fs_(runs.fs), lost_(lost), leads_(lost.size()) {}

  std::vector<Verdict> search() {
    if (!runs_.options.root.empty()) start_at(selection::typed_path(runs_.options.root));
    if (const auto home =
            Path::parse(fs_.real_path(os::home_directory().value_or("")).value_or(""))) {
      home_ = home->text();
      enqueue(*home, 0);
    }
    for (const Clues& clues : lost_) {
      const Path above = selection::typed_path(nearest_folder(fs_, clues.folder.text()));
      if (!above.names().empty()) start_at(above);
    }
    std::size_t folders = 0;
    for (; !queue_.empty() && ++folders <= kMostFolders && entries_ < kMostEntries;
         queue_.pop_front()) {
      runs_.workers.check_cancelled();
      // A folder that is closed to us shows nothing.
      plan::fault_of([&] { visit(queue_.front().first, queue_.front().second); });
    }
    runs_.report.notes.push_back("Searched " + counted(folders, "folder") +
                                 " in your home folder and around the old places" +
                                 (queue_.empty() ? "" : ", and stopped there") +
                                 ". --root DIR adds another place.");

    std::vector<Verdict> verdicts;
    verdicts.reserve(leads_.size());
    for (const auto& leads : leads_) verdicts.push_back(judge(leads));
    return verdicts;
  }

 private:
  // Applications know a project by its real path, and one folder must not count twice.
  void start_at(const Path& folder) {
    if (const auto real = Path::parse(fs_.real_path(folder.text()).value_or(""))) enqueue(*real, 0);
  }

  void enqueue(const Path& folder, std::size_t depth) {
    if (seen_.insert(folder.text()).second) queue_.emplace_back(folder, depth);
  }

  void visit(const Path& folder, std::size_t depth) {
    std::vector<os::DirectoryEntry> entries = fs_.list(folder.text());
    entries_ += entries.size();
    const Listing listing(std::move(entries), os::is_windows());
    for (const std::string& name : listing.folders()) {
      const bool is_guarded = folder.text() == home_ && guarded_.covers(name, true);
      if (depth < kDeepestSearch && !is_passed_over(name) && !is_guarded)
        enqueue(folder.joined(name), depth + 1);
    }
    if (listing.find(selection::kStateName) != nullptr) ask_records(folder);
    const auto has = [&](std::string_view name) { return listing.find(name) != nullptr; };
    if (has(".git") || has(".venv") || has("venv") || has("build")) ask_witnesses(folder);
    const std::string log =
        has(".git")
            ? profile::git::read_small_file(fs_, folder.joined(".git/logs/HEAD")).value_or("")
            : "";
    for (std::size_t index = 0; index < lost_.size(); ++index) {
      const std::set<std::string>& commits = lost_[index].commits;
      const auto commit =
          std::ranges::find_if(commits, [&](const std::string& id) { return contains(log, id); });
      if (commit != commits.end())
        add(index, folder, kHasItsCommit, "a session began at its commit " + commit->substr(0, 7));
      count_files(index, folder, listing);
    }
  }

  void ask_records(const Path& folder) {
    const auto own = profile::read_own_record(fs_, folder);
    const auto users = own ? profile::read_users_record(fs_, own->id) : std::nullopt;
    if (!users) return;  // anyone can commit a record, so only the user's own counts
    const std::string evidence = "paths_align recorded this project there";
    add_move({users->root, folder}, kHasRecord, evidence);
    for (const profile::Missed& missed : users->missed)
      add_move({missed.old_root, folder}, kHasRecord, evidence);
  }

  void ask_witnesses(const Path& folder) {
    const profile::ProjectFiles files =
        profile::find_project_files(fs_, folder, {.exclude = {"node_modules"}, .depth = 3});
    entries_ += files.files.size();
    for (const profile::Witness& witness : profile::find_witnesses(fs_, folder, files))
      add_move({witness.root, folder}, kHasWitness, witness.file + " names the old place");
  }

  // Most of them must be there, and three that not every project has. With the same name, one.
  void count_files(std::size_t index, const Path& folder, const Listing& listing) {
    const Clues& clues = lost_[index];
    const auto may_be_there = [&](std::string_view file) {
      return listing.find(take_until(file, '/')) != nullptr;
    };
    const auto is_most = [&](auto count) {
      return static_cast<std::size_t>(count) * 2 > clues.files.size();
    };
    if (!is_most(std::ranges::count_if(clues.files, may_be_there))) return;
    std::size_t found = 0;
    std::size_t telling = 0;
    for (const std::string& file : clues.files) {
      if (!may_be_there(file) || !selection::may_exist(fs_, folder.joined(file))) continue;
      ++found;
      if (!is_commonplace(name_of(file))) ++telling;
    }
    entries_ += clues.files.size();
    const bool has_its_name = name_of(folder.text()) == name_of(clues.folder.text());
    if (!is_most(found) || telling < (has_its_name ? 1U : 3U)) return;
    add(index, folder, kHasItsFiles,
        "it holds " + std::to_string(found) + " of the " + counted(clues.files.size(), "path") +
            " that sessions mention");
  }

  void add_move(const profile::Move& move, Sign sign, const std::string& evidence) {
    for (std::size_t index = 0; index < lost_.size(); ++index) {
      const std::optional<Path> place = lost_[index].folder.moved(move.from, move.to);
      if (place && selection::folder_exists(fs_, *place)) add(index, *place, sign, evidence);
    }
  }

  void add(std::size_t index, const Path& place, Sign sign, const std::string& evidence) {
    if (selection::same_folder(fs_, place, lost_[index].folder)) return;
    Lead& lead = leads_[index][place.text()];
    if ((lead.signs & sign) == 0) lead.evidence += (lead.signs == 0 ? "" : "; ") + evidence;
    lead.signs |= sign;
  }

  static Verdict judge(const std::map<std::string, Lead>& leads) {
    unsigned most = 0;
    for (const auto& [place, lead] : leads) most = std::max(most, lead.signs);
    std::vector<std::string> best;
    for (const auto& [place, lead] : leads) {
      if (lead.signs == most) best.push_back(place);
    }
    if (best.empty()) return {std::nullopt, "no folder shows a sign of it"};
    if (best.size() == 1) return {Path::parse(best[0]), leads.at(best[0]).evidence};
    return {std::nullopt, "these fit equally well: " + listed(best), true};
  }

  run::UserRuns& runs_;
  os::FileSystem& fs_;
  const std::vector<Clues>& lost_;
  std::vector<std::map<std::string, Lead>> leads_;  // for each project, by place
  std::deque<std::pair<Path, std::size_t>> queue_;  // with their depths
  std::set<std::string> seen_;
  std::string home_;
  const selection::GlobSet guarded_{profile::home_conventions(fs_.system().name).guarded};
  std::size_t entries_ = 0;
};

}  // namespace

std::vector<Verdict> search_projects(run::UserRuns& runs, const std::vector<Clues>& lost) {
  return lost.empty() ? std::vector<Verdict>() : ProjectSearch(runs, lost).search();
}

}  // namespace paths_align::doctor_detail
