#include "run/workspace/recovery.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "drift/memory.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

constexpr plan::PlaceId kWorkspace = 0;
constexpr plan::PlaceId kRoot = 1;

bool may_touch(const Session& session, const plan::Operation& operation) {
  if (operation.changes_name()) return false;
  const std::string key = key_of(operation.file);
  if (key == selection::kAliasTableName) return operation.action != plan::Action::edit_in_place;
  if (operation.action == plan::Action::create || operation.action == plan::Action::remove ||
      std::ranges::any_of(split(operation.file.relative, '/'), selection::is_never_scanned)) {
    return false;
  }
  return operation.file.place == kWorkspace ||
         (session.location.root && session.selection.takes(key, false));
}

void require_no_links(const Session& session, const commit::Journal& journal) {
  std::set<std::string> folders;
  for (const plan::Operation& operation : journal.operations) {
    plan::FileRef above = operation.file;
    do {
      above.relative = std::string(parent_of(above.relative));
    } while (!above.relative.empty() && folders.insert(journal.places.absolute(above)).second);
  }
  for (const std::string& folder : folders) {
    try {
      if (!session.fs.is_link(folder)) continue;
    } catch (const os::Error& error) {
      if (error.cause() == os::Cause::denied) continue;  // then nothing below it can be written
      throw;
    }
    throw std::invalid_argument("it leads through the link " + folder);
  }
}

// The journal may come from a stranger's archive, and the workspace may have moved since.
void vet(const Session& session, commit::Journal& journal) {
  const bool has_usual_places = journal.places.all().size() == 2;
  journal.places = {};
  journal.places.add(std::string(commit::kWorkspacePlace), session.location.workspace.text());
  journal.places.add(std::string(commit::kRootPlace), session.location.top().text());
  const std::optional<drift::Intent> intent = drift::read_intent(journal.intent);
  if (!has_usual_places || !intent || !drift::read_memory(journal.memory_after)) {
    throw std::invalid_argument("it is damaged");
  }
  for (plan::Operation& operation : journal.operations) {
    const std::string key = key_of(operation.file);
    if (journal.undoes == 0 && operation.rules >= intent->chains.size()) {
      throw std::invalid_argument("it is damaged");
    }
    if (!may_touch(session, operation)) {
      throw std::invalid_argument(
          "it names " + key + ", which this run may not touch" +
          (operation.file.place == kRoot ? " (no \"also\" glob of the root covers it)" : ""));
    }
    if (key == selection::kAliasTableName) operation.role = plan::Role::bookkeeping;
  }
  require_no_links(session, journal);
}

}  // namespace

commit::StateFolder state_folder_of(const Session& session) {
  return {session.fs, session.location.absolute(selection::kStateName)};
}

Ledger ledger_of(const Session& session, commit::StateFolder& folder) {
  return {.call = session,
          .context = {session.fs, folder, session.workers.jobs, session.report,
                      [&session](commit::Journal& journal) { vet(session, journal); }},

          .dry_run = session.dry_run,
          .prune_command = "paths_migrate --prune"};
}

std::string key_of(const plan::FileRef& file) {
  return file.place == kRoot ? '/' + file.relative : file.relative;
}

}  // namespace paths_align::run
