#include "run/project/user_runs.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "commit/undo.h"
#include "plan/content.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"
#include "run/call.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/shell.h"

namespace paths_align::run {
namespace {

using match::Path;

commit::StateFolder users_folder(os::FileSystem& fs) {
  const std::string path = selection::require_user_state_folder();
  return {fs, fs.real_path(path).value_or(path)};
}

MoveIntent intent_of(const commit::Journal& journal) {
  if (std::optional<MoveIntent> intent = read_move_intent(journal.intent)) return *intent;
  throw std::invalid_argument("it is damaged");
}

std::optional<Path> project_place(const commit::Journal& journal) {
  const std::vector<plan::Place>& places = journal.places.all();
  const auto place = std::ranges::find(places, profile::kProject, &plan::Place::name);
  return place == places.end() ? std::nullopt : Path::parse(place->folder);
}

// A copy has its original's files, but a number of its own once it has had a run.
bool is_another_project(os::FileSystem& fs, const MoveIntent& intent, const Path& folder) {
  const auto ours = std::ranges::find(intent.projects, "", &MoveIntent::Project::folder);
  if (ours == intent.projects.end()) return false;
  const std::optional<profile::ProjectRecord> record = profile::read_own_record(fs, folder);
  return record && record->id != ours->after.id;
}

// Whether the folder has a file of the project as the run found or left it. Nothing if the run
// changed none.
std::optional<bool> holds_its_files(os::FileSystem& fs, const commit::Journal& journal,
                                    const Path& folder) {
  std::optional<bool> answer;
  for (const plan::Operation& operation : journal.operations) {
    if (operation.action != plan::Action::replace ||
        journal.places.at(operation.file.place).name != profile::kProject) {
      continue;
    }
    try {
      answer = plan::side_of(fs, join(folder.text(), operation.file.relative), operation) !=
               plan::Side::neither;
      if (*answer) break;
    } catch (const os::Error&) {
      continue;  // another file may tell
    }
  }
  return answer;
}

}  // namespace

UserRuns::UserRuns(const Call& call, std::vector<Path> folders)
    : Call(call),
      folder_(users_folder(fs)),
      ledger_{.call = *this,
              .context = {fs, folder_, workers.jobs, report,
                          [this](commit::Journal& journal) { follow_project(journal); },
                          [this](const commit::Journal& journal, commit::RunNumber earlier) {
                            const std::optional<UserRun> run = try_to_read(earlier);
                            return run && run->intent.identity == intent_of(journal).identity;
                          }},

              .dry_run = report.dry_run,

              .prune_command = "paths_migrate --prune --all"},
      folders_(std::move(folders)) {}

const profile::Applications& UserRuns::applications() {
  if (!applications_) applications_ = profile::load_applications(fs);
  return *applications_;
}

void UserRuns::lock(bool create) {
  if (is_locked_ || ledger_.dry_run) return;
  if (!create && !fs.exists(folder_.path())) return;
  selection::make_user_state_folder(fs);
  folder_.lock(kLockPatience, workers.check_cancelled);
  is_locked_ = true;
  folder_.remove_abandoned(ledger_.context.jobs);
}

// The folder's memory is empty, except between an undo and the repair that follows it.
bool UserRuns::is_interrupted() const {
  return folder_.is_interrupted() || fs.status(folder_.memory_file()).size > 0;
}

std::optional<Path> UserRuns::find_project(const MoveIntent& intent,
                                           const commit::Journal& journal) const {
  const profile::Move& move = intent.move;
  std::vector<Path> places{move.to, move.from};
  add_all(places, folders_);
  for (const Path& place : places) {
    if (!intent.identity.empty() && profile::identity_of(fs, place) == intent.identity)
      return place;
  }
  // A folder that was restored, or taken to another disk, has a new identity. The original of a
  // copy has the same files, so other places count only if the run's own are vacant.
  if (selection::may_exist(fs, move.to) || selection::may_exist(fs, move.from))
    places.erase(places.begin() + (intent.is_renamed ? 2 : 1), places.end());
  for (const Path& place : places) {
    const bool is_its_own =
        place.same_as(move.to) || (intent.is_renamed && place.same_as(move.from));
    if (selection::folder_exists(fs, place) && !is_another_project(fs, intent, place) &&
        holds_its_files(fs, journal, place).value_or(intent.identity.empty() && is_its_own)) {
      return place;
    }
  }
  return intent.identity.empty() && !intent.is_renamed ? std::optional(move.to) : std::nullopt;
}

// Rewrites the journal as if the project had been where it is now when the run was planned. It
// makes no difference then whether the run or the user has renamed the folder.
void UserRuns::follow_project(commit::Journal& journal) const {
  const MoveIntent intent = intent_of(journal);
  const std::optional<Path> planned = project_place(journal);
  const std::optional<Path> here = find_project(intent, journal);
  if (!here || journal.undoes != 0) return;
  for (plan::PlaceId id = 0; planned && id < journal.places.all().size(); ++id) {
    plan::Place& place = journal.places.at(id);
    const std::optional<Path> moved = selection::typed_path(place.folder).moved(*planned, *here);
    if (moved && place.name != plan::kParentPlace && !planned->same_as(*here))
      place.folder = moved->text();
  }
  const auto is_about_name = [&](const plan::Operation& operation) {
    return journal.places.at(operation.file.place).name == plan::kParentPlace;
  };
  if (!here->same_as(intent.move.to)) {
    std::erase_if(journal.operations, [&](const plan::Operation& operation) {
      return is_about_name(operation) && operation.action == plan::Action::rename;
    });
    return;
  }
  const auto rest =
      std::stable_partition(journal.operations.begin(), journal.operations.end(), is_about_name);
  std::for_each(journal.operations.begin(), rest, [](plan::Operation& operation) {
    operation.is_applied = true;
    operation.group = 0;
  });
}

std::optional<UserRun> UserRuns::read(commit::RunNumber number) const {
  const std::optional<commit::Phase> phase = commit::phase_of(ledger_.context, number);
  if (!phase) return std::nullopt;
  commit::Journal journal = commit::read_run(ledger_.context, number, *phase);
  MoveIntent intent = intent_of(journal);
  std::optional<Path> here = find_project(intent, journal);
  // An undo may have nothing of its own to tell by.
  if (journal.undoes != 0 && journal.undoes < number) {
    if (const std::optional<UserRun> undone = read(journal.undoes)) here = undone->here;
  }
  return UserRun{number, phase != commit::Phase::done, std::move(journal), std::move(intent),
                 std::move(here)};
}

std::optional<UserRun> UserRuns::try_to_read(commit::RunNumber number, DiskFault disk_fault) const {
  try {
    return read(number);
  } catch (const Failure& failure) {
    report.warnings.push_back(failure.problem());
  } catch (const os::Error& error) {
    if (disk_fault == DiskFault::stops && error.cause() == os::Cause::other) throw;
    report.warnings.push_back(problem_from(error, ""));
  }
  return std::nullopt;
}

std::vector<commit::RunNumber> UserRuns::runs_at(const Path& folder) const {
  std::vector<commit::RunNumber> present;
  std::vector<commit::RunNumber> past;
  for (const commit::RunNumber number : folder_.all_runs()) {
    const std::optional<UserRun> run = try_to_read(number);
    if (run && run->here && selection::same_folder(fs, *run->here, folder)) {
      present.push_back(number);
    } else if (run && run->intent.move.to.same_as(folder)) {
      past.push_back(number);
    }
  }
  return present.empty() && !profile::is_occupied(fs, folder) ? past : present;
}

void UserRuns::name_files_from(const Path& root, const Path& on_disk) const {
  if (names.project.empty()) names.project = {root};
  if (root.same_as(names.project.front()))
    names.project.push_back(on_disk);  // a report has one root
}

std::string undo_command(const Path& folder) {
  return command_line({"paths_migrate", "--undo", "--all", "--root", folder.text()});
}

}  // namespace paths_align::run
