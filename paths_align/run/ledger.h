#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commit/undo.h"
#include "drift/chain.h"
#include "paths_align/paths_align.h"
#include "run/call.h"

namespace paths_align::run {

// The runs that one state folder keeps, a workspace's or the user's, and how they are reported.
// Each journal's intent is a drift::Intent.
struct Ledger {
  const Call& call;
  commit::Context context;
  bool dry_run = false;
  std::string prune_command;

  Report& report() const { return context.report; }

  void report_file(const std::string& path, plan::Role role, std::uint64_t replacements) const;
  void report_changes(const std::string& path, store::Outcome& outcome) const;
  // For a preview, which cannot know what recovery would do.
  void report_interruption() const;

  // Takes back a run, or finishes an undo that was cut short. `memory` is as in UndoOptions.
  void undo(commit::RunNumber run, const commit::Journal& journal,
            std::function<std::string(const commit::Undone&)> memory = {}) const;
  // The runs are given oldest first.
  void list_history(const std::vector<commit::RunNumber>& runs) const;
  void prune(const std::vector<commit::RunNumber>& runs) const;
};

// Adds the rules that the report does not have yet. Throws Failure if one cannot be written as
// text.
void report_rules(Report& report, const std::vector<drift::Chain>& chains);

}  // namespace paths_align::run
