#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "drift/memory.h"
#include "match/path.h"
#include "run/workspace/session.h"
#include "store/reader.h"

// Questions about a session's files. They change and report nothing.
namespace paths_align::run {

using store::Mentions;

// As store::read_each(), by the session's settings.
void read_each(const Session& session, std::size_t count, const store::ReadTask& task,
               bool is_shown = false);

// For each file, the rules that would change it. A kept file has none.
std::vector<Mentions> find_mentions(const Session& session,
                                    std::span<const selection::FoundFile> files, match::Stage rules,
                                    std::span<const match::Path> settled = {});

// Paths that may be stale, but that only the user can judge. Each function warns of those that some
// file does hold, gives the command that would rewrite them, and returns what it warned of.

struct OtherRoots {
  std::vector<drift::Doubt> doubts;
  // By the key of a dialogue.json: the rules that its folder gets anyway.
  std::map<std::string, const match::Stage*, std::less<>> own_rules;
  std::vector<match::Path> settled;  // the root, and what every file is healed from
};

// Reads every selected file.
std::vector<drift::Doubt> warn_of_other_roots(const Session& session, const OtherRoots& roots);

std::vector<drift::Doubt> warn_of_held_retries(const Session& session,
                                               const std::vector<drift::Doubt>& doubts);

// Names the files that hold the OLD of one of these rules, which only --full applies.
void warn_of_earlier_roots(const Session& session, std::span<const selection::FoundFile> files,
                           const match::Stage& rules, std::span<const match::Path> settled);

// After a heal that follows a move of the root: looks in the usual places that the selection does
// not cover, and lists as leftovers those that still name `old_root`.
void name_uncovered_files(const Session& session, const match::Path& old_root);

// For a run that found no file to read. An empty workspace is no news when an application starts.
void explain_empty_selection(const Session& session, bool even_if_empty);

}  // namespace paths_align::run
