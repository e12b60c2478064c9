#include "profile/codex/threads.h"

#include <map>

#include "match/finder.h"
#include "plan/fault.h"
#include "store/json/rewriter.h"
#include "store/sqlite/rows.h"
#include "support/files.h"
#include "support/parallel.h"

namespace paths_align::profile::codex {
namespace {

struct IndexEntry {
  bool names_old_place = false;
  bool names_new_place = false;
};

// The index goes on naming a rollout by its plain name once that is compressed.
std::string index_key(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  return std::string(path.substr(0, path.rfind(".jsonl")));
}

// A thread may have begun in another folder. The index knows where it ran last.
std::map<std::string, IndexEntry> read_index(const std::vector<std::string>& databases,
                                             const match::Matcher& rules,
                                             const match::Path& destination) {
  std::map<std::string, IndexEntry> index;
  store::json::Rewriter rewriter({});
  for (const std::string& path : databases) {
    store::sqlite::Snapshot database(path);
    if (!database.has_columns("threads", {"rollout_path", "cwd", "sandbox_policy"})) continue;
    for (const auto& row :
         database.query("SELECT rollout_path, cwd, sandbox_policy FROM threads")) {
      IndexEntry& entry = index[index_key(row[0].bytes)];
      const std::optional<match::Path> folder = match::whole_path(row[1].bytes);
      entry.names_new_place |= folder && destination.contains(*folder);
      entry.names_old_place |= (folder && match::moved(rules, *folder)) ||
                               rewriter.rewrite_text(row[2].bytes, rules, nullptr).replacements > 0;
    }
  }
  return index;
}

}  // namespace

std::vector<Rollout> survey_rollouts(os::FileSystem& fs, const Installation& installation,
                                     const match::Matcher& rules, const match::Path& destination,
                                     const Workers& workers) {
  const RolloutRule& rule = installation.definition.rollouts.value();
  const auto index = read_index(installation.locations.files({rule.threads}), rules, destination);
  match::Filter either_place;
  for (const match::Matcher::NeutralRule& move : rules.moves()) {
    either_place.add(move.from);
    either_place.add(move.to);
  }

  std::vector<Rollout> rollouts;
  for (std::string& path : installation.locations.files(rule.paths))
    rollouts.push_back({std::move(path)});
  workers.for_each(rollouts.size(), 16, [&](std::size_t at, unsigned /*worker*/) {
    Rollout& rollout = rollouts[at];
    if (const auto entry = index.find(index_key(rollout.path)); entry != index.end()) {
      rollout.is_indexed = true;
      rollout.names_old_place = entry->second.names_old_place;
      rollout.names_new_place = entry->second.names_new_place;
    }
    std::string line;
    rollout.fault = plan::fault_of([&] { line = read_first_line(fs, rollout.path); });
    if (line.empty() && !rollout.fault && fs.status(rollout.path).size == 0) {
      rollout.names_old_place = false;  // a crash has left nothing in it
      return;
    }
    // A header holds the whole system prompt, so parsing them all would take longer than reading.
    if (!rollout.names_old_place && !rollout.names_new_place && !either_place.passes(line) &&
        !contains(line, "\"history_base\"")) {
      return;
    }
    rollout.header = parse_header(line, name_of(rollout.path));
    if (rollout.header && rollout.header->folder) {
      rollout.names_old_place |= match::moved(rules, *rollout.header->folder).has_value();
      rollout.names_new_place |= destination.contains(*rollout.header->folder);
    } else {
      rollout.names_old_place |= store::json::Rewriter({}).rewritten(line, rules) != line;
    }
  });
  return rollouts;
}

}  // namespace paths_align::profile::codex
