#pragma once

#include <string>
#include <vector>

#include "match/matcher.h"
#include "paths_align/report.h"
#include "plan/planner.h"

// A profile says where one kind of state lives, and how to repair it after a folder has moved.
// This is what a run gives each profile, and what it gets back.
namespace paths_align::profile {

// A folder that has moved, with every project at or below it.
struct Move {
  match::Path from;
  match::Path to;
  // The folder is still at `from`, and this run renames it last of all. It keeps its identity.
  bool is_pending = false;
  // The user says that it is a move, whatever is at `from` now.
  bool is_forced = false;
};

struct Job {
  plan::Planner& planner;  // the profile adds its folders to the places, under its own name
  plan::Group group = 0;   // of all its operations
  store::Policy policy;    // what the user asked for, which the profile's policies start from
};

// Paths are absolute, and name files as they are before the run.
struct Repair {
  struct File {
    std::string path;
    store::Outcome outcome;
  };

  // What moves, in an application's own terms: "12 sessions, memory, trust". Empty if nothing.
  std::string summary;
  std::vector<File> files;  // at least those of which there is something to say
  std::vector<Report::Problem> problems;
  std::vector<Report::Problem> warnings;
  std::vector<std::string> notes;
  std::vector<Report::Leftover> leftovers;
  std::vector<Report::Kept> kept;    // besides those that the outcomes name
  std::vector<std::string> tracked;  // those of `files` that git tracks
  std::uint64_t files_scanned = 0;
  Report::NotSearched not_searched;

  void add(std::string path, store::Outcome outcome) {
    for (const store::Fault& fault : outcome.problems) problems.push_back(fault.about(path));
    files.push_back({std::move(path), std::move(outcome)});
  }

  // Plans the renames that have been asked for.
  void plan_moves(plan::Planner& planner) {
    const plan::Places& places = planner.places();
    const plan::Moves::Result moves = planner.plan_moves();
    for (const plan::Moves::Obstacle& obstacle : moves.obstacles)
      problems.push_back(obstacle.fault.about(places.absolute(obstacle.file)));
    for (const plan::Moves::Renamed& renamed : moves.renamed) {
      notes.push_back("Both are kept: " + places.absolute(renamed.asked) +
                      " was there already, so the other one is named " +
                      places.absolute(renamed.given) + ".");
    }
  }
};

}  // namespace paths_align::profile
