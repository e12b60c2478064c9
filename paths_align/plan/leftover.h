#pragma once

#include <string>

#include "match/matcher.h"
#include "select/toolchain/survey.h"
#include "store/input.h"
#include "store/outcome.h"
#include "store/policy.h"

// What becomes of a file that its store could not wholly rewrite.
namespace paths_align::plan {

inline bool may_name_old_path(const store::Outcome& outcome) {
  return outcome.replacements > 0 || outcome.leftover || !outcome.problems.empty() ||
         !outcome.warnings.empty();
}

// Whether the fault says that an old path stays, and not that the file is busy or closed to us.
bool leaves_old_path(const store::Fault& fault);

// Whether the store could not parse the file, and reading it as plain text instead is safe: no new
// path needs an escape, and nothing in the file is meant to be skipped.
bool may_read_as_text(store::Input& input, const store::Outcome& outcome,
                      const store::Policy& policy, const match::Matcher& rules);

// A file may be damaged or too large, and yet have nothing to do with the move. Reads all of it.
void drop_faults_unless_it_holds_old_path(store::Input& input, const match::Matcher& rules,
                                          store::Outcome& outcome);

// What a remedy must know of the run.
struct Site {
  std::string_view top;        // the folder of the project
  std::string_view top_after;  // where the run leaves it
  const match::Matcher::NeutralRule& move;
};

// If a toolchain made the file at `path`, what is left in it becomes a leftover with that
// toolchain's remedy.
void find_remedy(selection::Survey& survey, const std::string& path, const Site& site,
                 store::Outcome& outcome);

// If the file changes and a lock file has its digest, it becomes a leftover too: only the tool can
// work out the new one.
void name_outdated_lock(selection::Survey& survey, const std::string& path, const Site& site,
                        store::Outcome& outcome);

// Whether an index beside the file, such as `a.jsonl.idx`, may count its bytes.
bool has_index(selection::Survey& survey, const std::string& path);

// A file is kept if something else vouches for its bytes, or if it is a record of the past. These
// say what it is, or nothing if it may change. Ask only about a file that holds an old path: they
// may read all of it.

// By what the toolchains seal, and then by the general signs.
std::string kept_as(selection::Survey& survey, store::Input& input);
// By the toolchains alone, for a file that cannot be opened.
std::string kept_as(selection::Survey& survey, const std::string& path);

}  // namespace paths_align::plan
