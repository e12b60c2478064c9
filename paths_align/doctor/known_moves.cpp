#include "doctor/known_moves.h"

#include <algorithm>

#include "doctor/appearance.h"
#include "drift/drift.h"
#include "run/workspace/aliases.h"
#include "support/text.h"

namespace paths_align::doctor_detail {
namespace {

bool is_remote(const match::Path& path) {
  const std::optional<StoredPath> stored = read_stored_path(path.text());
  return stored && stored->is_remote && selection::is_native(path);
}

bool is_missing_here(os::FileSystem& fs, const match::Path& path) {
  return os::answer_or(false, [&] {
    return selection::is_native(path) && !is_remote(path) && !selection::folder_exists(fs, path);
  });
}

}  // namespace

KnownMoves::KnownMoves(const run::Session& session, const run::Survey& survey, drift::Memory memory)
    : session_(session) {
  drift_ = drift::moves_since_last_run(session.fs, session.location, memory);
  drift::add_rules(drift_, drift::rules_from_earlier_roots(session.fs, session.location, memory));
  memory.follow(drift::chain_of(drift::kDrift, drift_));
  drift::PathSet known;
  for (const match::Rule& rule : drift_) known.add(rule.from);
  for (const selection::Location& stored : survey.places) {
    if (is_remote(stored.workspace)) continue;  // telling whether it is drift takes a look at it
    for (match::Rule& rule : drift::drift_rules(session.fs, stored, session.location)) {
      if (known.add(rule.from)) drift_.push_back(std::move(rule));
    }
  }
  for (const match::Rule& rule : drift_) moves_.push_back({rule});
  std::stable_sort(moves_.begin(), moves_.end(), [](const Move& a, const Move& b) {
    return a.rule.from.names().size() > b.rule.from.names().size();
  });

  std::vector<match::Stage> stages;
  if (!drift_.empty()) stages.push_back(drift_);
  if (const run::TableFile file = run::edit_table(session, {}); file.table) {
    const std::vector<drift::Alias>& aliases = file.table->aliases();
    const std::vector<run::AliasState> states = run::judge_aliases(session, aliases, memory);
    for (std::size_t at = 0; at < aliases.size(); ++at) {
      if (states[at] != run::AliasState::active) continue;
      moves_.push_back({{aliases[at].from, aliases[at].to}, true});
      stages.push_back({moves_.back().rule});
    }
  }
  for (std::size_t at = 0; at < moves_.size(); ++at) index_.add(moves_[at].rule.from, at);
  if (!stages.empty()) matcher_.emplace(std::move(stages));
}

bool KnownMoves::claim(std::string_view text, const match::Path& path, std::uint64_t references) {
  const std::vector<std::size_t> moves = index_.holding(path);
  if (moves.empty() || !matcher_ ||
      rewriter_.rewrite_text(text, *matcher_, nullptr).replacements == 0) {
    return false;
  }
  moves_[*std::min_element(moves.begin(), moves.end())].references += references;
  return true;
}

void KnownMoves::report(const std::string& command,
                        std::vector<Report::MissingFolder>& missing) const {
  for (const auto& [rule, is_alias, references] : moves_) {
    if (references == 0) continue;
    const char* reason =
        is_alias ? "a recorded alias leads there" : "the root has moved and is not healed yet";
    if (is_missing_here(session_.fs, rule.from)) {
      missing.push_back({rule.from.text(), references, rule.to.text(), reason, command});
    } else {
      const std::string note = counted(references, "path") + " under " + rule.from.text() +
                               " should be under " + rule.to.text() + " (" + reason + "). Run: ";
      session_.report.notes.push_back(note + command);
    }
  }
}

}  // namespace paths_align::doctor_detail
