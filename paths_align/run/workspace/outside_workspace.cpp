#include "run/workspace/recovery.h"

#include "profile/project/identity.h"
#include "support/failure.h"

namespace paths_align::run {
namespace {

bool is_put_outside(const Session& session) {
  return session.options.workspace.empty() && lies_outside_root(session);
}

bool looks_like_workspace(const Session& session) {
  const selection::Location& location = session.location;
  const auto has = [&](std::string_view name) {
    return selection::may_exist(session.fs, location.path_of(name));
  };
  return has("agents") || has(selection::kAliasTableName) || has(".paths_align/version") ||
         !profile::is_occupied(session.fs, location.workspace) ||
         !selection::find_files(session.fs, location, selection::Selection(session.fs, {}),
                                {.with_also = false})
              .files.empty();
}

}  // namespace

bool lies_outside_root(const Session& session) {
  const selection::Location& location = session.location;
  return !location.top().contains(location.workspace) ||
         !selection::real_path(session.fs, location.top())
              .contains(selection::real_path(session.fs, location.workspace));
}

void require_own_evidence(const Session& session) {
  if (!is_put_outside(session)) return;
  const match::Path& workspace = session.location.workspace;
  const bool holds_root = selection::real_path(session.fs, workspace)
                              .contains(selection::real_path(session.fs, session.location.top()));
  if (!holds_root && looks_like_workspace(session)) return;
  throw Failure(
      ProblemKind::config,
      "the root's own files put the workspace at " + workspace.text() + ", which " +
          (holds_root ? "holds the root" : "is outside the root and shows no sign of one") +
          ". They cannot allow a change there. If it is right, run " + (holds_root ? "" : "once ") +
          "with: " + session.command({"paths_align", "--workspace", workspace.text()}));
}

void require_root_gone(const Session& session, const match::Path& was) {
  const match::Path& root = session.location.top();
  if (!is_put_outside(session) || was.contains(root) || !profile::is_occupied(session.fs, was))
    return;
  throw Failure(ProblemKind::drift,
                "the workspace " + session.location.workspace.text() +
                    " lies outside this root, and belongs to " + was.text() +
                    ", which still exists. If it is to follow this root, run: " +
                    session.command({"paths_migrate", was.text(), root.text()}));
}

}  // namespace paths_align::run
