#include "run/aliases.h"

#include <algorithm>
#include <utility>

#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using selection::kAliasTableName;

void warn(const Session& session, std::string message) {
  session.report.warnings.push_back({std::string(kAliasTableName), "alias", std::move(message)});
}

}  // namespace

TableFile edit_table(const Session& session, const drift::TableEdit& edit) {
  const std::string path = session.location.absolute(kAliasTableName);
  TableFile result;
  try {
    std::optional<std::string> text;
    const os::FileType type = session.fs.status(path).type;
    if (type == os::FileType::file) {
      result.file = session.fs.open(path);
      text = read_all(*result.file);
      result.old_hash = hash_of(*text);
    } else if (type != os::FileType::missing) {
      throw os::Error(os::Cause::other, "read", path, "it is a link or a folder, not a plain file");
    }
    result.table.emplace(text);
    for (std::string& warning : result.table->apply(edit)) warn(session, std::move(warning));
  } catch (const Failure& failure) {
    session.report.problems.push_back(failure.problem());
  } catch (const os::Error& error) {
    session.report.problems.push_back(
        {std::string(kAliasTableName), "config", problem_from(error, "").message});
  }
  if (!result.table || !result.table->changed()) result.file.reset();
  return result;
}

std::vector<AliasState> judge_aliases(const Session& session,
                                      const std::vector<drift::Alias>& aliases,
                                      drift::Memory& memory) {
  std::vector<drift::WatchedAlias> before = std::exchange(memory.aliases, {});
  std::vector<AliasState> states;
  for (const drift::Alias& alias : aliases) {
    const auto watched =
        std::ranges::find_if(before, [&](const auto& w) { return w.alias.same_as(alias); });
    const bool was_missing = watched != before.end();
    AliasState state = was_missing && watched->paused ? AliasState::paused : AliasState::active;
    if (was_missing) before.erase(watched);
    try {
      if (state == AliasState::active && selection::folder_exists(session.fs, alias.from)) {
        state = was_missing ? AliasState::paused : AliasState::skipped;
        if (was_missing) {
          warn(session,
               "paused the alias " + alias.text() +
                   ": its OLD has come back. Record it again to resume it, or --forget it");
        }
      }
    } catch (const os::Error& error) {
      state = AliasState::skipped;
      session.add_unverified({std::string(kAliasTableName), "alias",
                              "skipped the alias " + alias.text() + ": " + error.what()});
    }
    if (was_missing || state == AliasState::active) {
      memory.aliases.push_back({alias, state == AliasState::paused});
    }
    states.push_back(state);
  }
  return states;
}

}  // namespace paths_align::run
