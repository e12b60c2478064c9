#include "run/workspace/aliases.h"

#include <map>
#include <utility>

#include "drift/path_set.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using selection::kAliasTableName;

void warn(const Session& session, std::string message) {
  session.warn(ProblemKind::alias, std::move(message), session.location.absolute(kAliasTableName));
}

}  // namespace

void warn_of_pause(const Session& session, const drift::Alias& alias) {
  warn(session, "paused the alias " + alias.text() +
                    ": its OLD has come back. Record it again to resume it, or --forget it");
}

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
    const auto exists = [&](const match::Path& to) { return selection::may_exist(session.fs, to); };
    for (std::string& warning : result.table->apply(edit, exists))
      warn(session, std::move(warning));
  } catch (const Failure& failure) {
    session.report.problems.push_back(session.in_full(failure.problem()));
  } catch (const os::Error& error) {
    session.report.problems.push_back(
        {path, kind_name(ProblemKind::config), problem_from(error, "").message});
  }
  if (!result.table || !result.table->changed()) result.file.reset();
  return result;
}

std::vector<AliasState> judge_aliases(const Session& session,
                                      const std::vector<drift::Alias>& aliases,
                                      drift::Memory& memory) {
  const auto key_of = [](const drift::Alias& alias) {
    return std::pair(drift::path_key(alias.from), drift::path_key(alias.to));
  };
  std::map<std::pair<std::u32string, std::u32string>, bool> is_paused;
  for (const drift::WatchedAlias& watched : std::exchange(memory.aliases, {}))
    is_paused.emplace(key_of(watched.alias), watched.paused);
  std::vector<AliasState> states;
  for (const drift::Alias& alias : aliases) {
    const auto watched = is_paused.find(key_of(alias));
    const bool was_missing = watched != is_paused.end();
    AliasState state = was_missing && watched->second ? AliasState::paused : AliasState::active;
    try {
      if (state == AliasState::active && selection::folder_exists(session.fs, alias.from)) {
        state = was_missing ? AliasState::paused : AliasState::skipped;
        if (was_missing) warn_of_pause(session, alias);
      }
    } catch (const os::Error& error) {
      state = AliasState::skipped;
      session.add_unverified({session.location.absolute(kAliasTableName),
                              kind_name(ProblemKind::alias),
                              "skipped the alias " + alias.text() + ": " + error.what()});
    }
    if (was_missing || state == AliasState::active) {
      memory.aliases.push_back({alias, state == AliasState::paused});
    }
    states.push_back(state);
  }
  return states;
}

drift::Chain alias_steps(const Session& session, const std::vector<drift::Alias>& aliases,
                         const std::vector<AliasState>& states) {
  std::vector<drift::Alias> active;
  drift::PathSet news;
  for (std::size_t i = 0; i < aliases.size(); ++i) {
    const drift::Alias& alias = aliases[i];
    if (states[i] == AliasState::active) {
      active.push_back(alias);
    } else {
      // A skipped alias may describe a move that is yet to come.
      if (!news.overlaps(alias.from) ||
          (states[i] == AliasState::skipped && !selection::may_exist(session.fs, alias.to))) {
        continue;
      }
      for (const drift::Shortcut& shortcut : drift::shortcuts_past(active, alias)) {
        const auto at = active.begin() + static_cast<std::ptrdiff_t>(shortcut.index);
        if (shortcut.to) at->to = *shortcut.to;
        active.insert(at, shortcut.before.begin(), shortcut.before.end());
      }
    }
    news.add(alias.to);
  }
  drift::Chain steps;
  for (const drift::Alias& alias : active)
    steps.push_back({drift::kAlias, {{alias.from, alias.to}}});
  return steps;
}

}  // namespace paths_align::run
