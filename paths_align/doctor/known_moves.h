#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drift/memory.h"
#include "drift/path_set.h"
#include "match/matcher.h"
#include "run/workspace/session.h"
#include "run/workspace/survey.h"
#include "store/json/rewriter.h"

namespace paths_align::doctor_detail {

// The moves that paths_align knows of and has yet to apply everywhere: root drift and aliases.
// They need no search, and no new alias.
class KnownMoves {
 public:
  KnownMoves(const run::Session& session, const run::Survey& survey, drift::Memory memory);

  // Where the root has been.
  const match::Stage& drift() const { return drift_; }
  // Counts the references, and returns true, if paths_align would rewrite `text`.
  bool claim(std::string_view text, const match::Path& path, std::uint64_t references);
  // A finding for each old folder that is missing here, and a note for each other.
  void report(const std::string& command, std::vector<Report::MissingFolder>& missing) const;

 private:
  struct Move {
    match::Rule rule;
    bool is_alias = false;
    std::uint64_t references = 0;
  };

  const run::Session& session_;
  match::Stage drift_;
  std::vector<Move> moves_;  // in the order in which they apply
  drift::PathSet index_;
  std::optional<match::Matcher> matcher_;
  store::json::Rewriter rewriter_{{}};
};

}  // namespace paths_align::doctor_detail
