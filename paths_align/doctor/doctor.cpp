#include <algorithm>
#include <tuple>

#include "doctor/diagnosis.h"
#include "doctor/known_moves.h"
#include "doctor/leftovers.h"
#include "doctor/project_search.h"
#include "os/process.h"
#include "paths_align/paths_align.h"
#include "run/runs.h"
#include "run/workspace/recovery.h"
#include "run/workspace/survey.h"

namespace paths_align {
namespace doctor_detail {
namespace {

void examine(const run::Session& session, const drift::Memory& memory) {
  const run::Survey survey = run::take_survey(session, {.list_unselected = true}, memory.location);
  KnownMoves known(session, survey, memory);
  const Host host{session.fs, os::is_windows(), os::local_drives(), session.location.workspace};
  Diagnosis diagnosis(host);
  for (const auto& [text, references] : collect(session, survey.found)) {
    const std::optional<StoredPath> stored = read_stored_path(text);
    if (stored && !known.claim(text, stored->path, references)) diagnosis.add(*stored, references);
  }
  session.workers.check_cancelled();

  std::vector<Report::MissingFolder> missing = diagnosis.conclude(session.report.notes);
  for (Report::MissingFolder& each : missing) {
    if (!each.suggestion) continue;
    each.command = session.command({"paths_migrate", each.folder, *each.suggestion, "--record"});
  }
  known.report(session.command({"paths_align", "--full"}), missing);
  std::sort(missing.begin(), missing.end(), [](const auto& a, const auto& b) {
    return std::tie(b.references, a.folder) < std::tie(a.references, b.folder);
  });
  session.report.missing = std::move(missing);
  report_leftovers(session, memory, known.drift(), survey.found);
  note_unselected(session, survey.found.unselected, known.drift());
}

}  // namespace
}  // namespace doctor_detail

Report doctor(const Options& options) {
  Options looking = options;
  looking.dry_run = true;
  looking.drift = true;
  if (run::has_profiles(options))
    return doctor_detail::find_lost_projects(os::native_file_system(), looking);
  const auto body = [](run::Session& session) {
    // A project that profiles repair needs no workspace.
    if (!session.has_workspace() && session.options.workspace.empty() &&
        (!session.config.profiles.empty() || !doctor_detail::moved_from(session).empty())) {
      return doctor_detail::report_leftovers(session, {}, {}, {});
    }
    run::with_state(
        session, [&](const run::State& state) { doctor_detail::examine(session, state.memory); });
  };
  Report report = run::run_session(os::native_file_system(), looking, run::RootNeed::always, body);
  if (!report.missing) report.missing.emplace();
  return report;
}

}  // namespace paths_align
