#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "drift/drift.h"
#include "drift/path_set.h"
#include "run/runs.h"
#include "run/workspace/commands.h"
#include "run/workspace/mentions.h"
#include "run/workspace/quiet_boot.h"
#include "run/workspace/recovery.h"
#include "run/workspace/retries.h"
#include "run/workspace/survey.h"
#include "support/lists.h"

namespace paths_align::run {
namespace {

using drift::Chain;
using drift::kDrift;
using selection::kAliasTableName;
using selection::Location;

// Files that were not selected, or were saved during an interruption, have missed a move.
bool is_full(const Session& session, const State& state) {
  const Hash selection = session.selection.fingerprint;
  return session.options.full || session.options.check || state.finished_a_run ||
         state.memory.selection.value_or(selection) != selection;
}

// One paths_align: decides which files pass through which rules, then hands them to a run.
class Aligner {
 public:
  // `restored` is for every file, beside the moves that the memory tells of.
  Aligner(const Session& session, const State& state, match::Stage restored)
      : session_(session),
        state_(state),
        full_(is_full(session, state)),
        work_(session, state),
        retries_(session, state.memory, work_, Retries::Folders::finished),
        moves_(std::move(restored)),
        aliases_(find_rules()),
        quiet_(session, state, aliases_) {
    work_.reported = session.options.check ? nullptr : &state.memory;
    survey_dialogues();
  }

  // A dialogue that stores one of this workspace's own earlier roots has come from a backup, and
  // other files with it. Returns the rules that these need, unless every file gets them already.
  match::Stage rules_for_restored_files() const {
    match::Stage rules;
    for (const match::Stage& own : own_rules_) {
      for (const match::Rule& rule : own) {
        if (drift::has_old(earlier_, rule.from)) drift::add_rules(rules, {rule});
      }
    }
    return rules;
  }

  void run(const PerformHeal& perform) {
    warn_of_ambiguous_folders();
    settle_doubts();
    plan_jobs();
    if (work_.jobs.empty() && !quiet_.is_quiet() && session_.config.profiles.empty() &&
        !has_profiles(session_.options)) {
      explain_empty_selection(session_, false);
    }
    if (session_.options.check) require_something_to_check();
    const bool covers_project = perform(work_);
    if (!session_.dry_run) quiet_.save(*survey_, work_.memory, to_text(work_.memory));
    if (previous_root_ && !covers_project) name_uncovered_files(session_, *previous_root_);
  }

 private:
  // Sets moves_ and earlier_, brings the alias table along, and returns the aliases to apply.
  Chain find_rules() {
    if (session_.options.drift) find_moves();
    Chain& drift = work_.intent.table_edit.drift;
    if (const auto left = work_.memory.retries.find(kAliasTableName);
        session_.options.drift && left != work_.memory.retries.end()) {
      drift = *left->second.chain;
      work_.memory.retries.erase(left);
    }
    drift::extend(drift, drift::chain_of(kDrift, moves_));
    work_.table = edit_table(session_, work_.intent.table_edit);
    if (!work_.table.table) {
      work_.remember_left(std::string(kAliasTableName), drift);
      return {};
    }
    const std::vector<drift::Alias>& aliases = work_.table.table->aliases();
    return alias_steps(session_, aliases, judge_aliases(session_, aliases, work_.memory));
  }

  void find_moves() {
    drift::Memory& memory = work_.memory;
    if (!memory.location) {
      survey_ = take_survey(session_, {}, std::nullopt);
      // The only witness may be readable next time; until then, claim to know nothing.
      if (survey_->places.empty() && !survey_->is_complete()) return;
      memory.location = survey_->most_stored(session_);
    }
    const std::optional<match::Path> was = memory.location ? memory.location->root : std::nullopt;
    drift::add_rules(moves_, drift::moves_since_last_run(session_.fs, session_.location, memory));
    if (was && drift::has_old(moves_, *was)) {
      require_root_gone(session_, *was);
      previous_root_ = was;
    }
    earlier_ = drift::rules_from_earlier_roots(session_.fs, session_.location, memory);
    std::erase_if(earlier_,
                  [&](const match::Rule& rule) { return drift::has_old(moves_, rule.from); });
    if (full_) drift::add_rules(moves_, std::exchange(earlier_, {}));
    siblings_.fill(moves_);
    memory.follow(drift::chain_of(kDrift, moves_));
    memory.selection = session_.selection.fingerprint;
  }

  void survey_dialogues() {
    if (!survey_) {
      if (!full_ && work_.intent.table_edit.drift.empty()) quiet_.load();
      const bool with_also =
          !quiet_.is_quiet() || watches_loose_files() || !state_.memory.retries.empty();
      survey_ = take_survey(session_, {.known = quiet_.dialogues(), .with_also = with_also},
                            state_.memory.location);
    }
    own_rules_.resize(survey_->places.size());
    std::set<std::size_t> seen;
    for (std::size_t i = 0; i < survey_->origins.size(); ++i) {
      std::optional<std::size_t>& place = survey_->origins[i].place;
      if (!place) continue;
      const Location& stored = survey_->places[*place];
      const Retries::Stale stale =
          retries_.is_known_to_be_stale(survey_->found.markers[i].key, stored);
      if (stale == Retries::Stale::unclear)
        drift::add_rules(unclear_, drift::drift_rules(session_.fs, stored, session_.location));
      if (stale != Retries::Stale::no) {
        place.reset();
      } else if (seen.insert(*place).second) {
        own_rules_[*place] = drift::drift_rules(session_.fs, stored, session_.location);
        if (own_rules_[*place].empty())
          drift::note_other_name(stored, session_.location, work_.memory);
      }
    }
  }

  // With no alias and no earlier root, a file outside the dialogues can only be stale after a move.
  bool watches_loose_files() const { return !aliases_.empty() || !work_.memory.earlier.empty(); }

  std::vector<match::Path> settled_paths() const {
    std::vector<match::Path> paths{session_.location.top(), session_.location.workspace};
    for (const match::Rule& rule : moves_) paths.push_back(rule.from);
    return paths;
  }

  void warn_of_ambiguous_folders() const {
    for (const match::Rule& rule : moves_) {
      if (drift::is_auxiliary(rule, moves_)) continue;
      const std::optional<match::Path> folder = drift::ambiguous_folder(session_.fs, rule);
      if (!folder) continue;
      session_.warn(
          ProblemKind::drift,
          folder->text() +
              " names one folder before this move and another after it. A path in it is healed if "
              "its file exists in only one of them. Search the files for any others");
    }
  }

  // Healing a dialogue destroys the evidence that its root ever was one, so ask about that first.
  void settle_doubts() {
    OtherRoots roots{.settled = settled_paths()};
    std::set<std::u32string> seen;
    for (const match::Path& path : roots.settled) seen.insert(drift::path_key(path));
    const auto add = [&](const match::Rule& rule) {
      if (seen.insert(drift::path_key(rule.from)).second) roots.doubts.push_back({"", rule});
    };
    for (const match::Stage& rules : own_rules_) {
      for (const match::Rule& rule : rules) {
        if (!drift::is_auxiliary(rule, rules)) add(rule);
      }
    }
    for (const match::Rule& rule : unclear_) {
      if (!drift::is_auxiliary(rule, unclear_)) add(rule);
    }
    std::vector<drift::Doubt> kept;
    std::vector<drift::Doubt> of_files;
    for (drift::Doubt& doubt : work_.memory.doubts) {
      if (full_ && session_.options.drift) {
        doubt.key.empty() ? add(doubt.rule) : of_files.push_back(std::move(doubt));
      } else if (!doubt.key.empty() || !seen.contains(drift::path_key(doubt.rule.from))) {
        kept.push_back(std::move(doubt));
      }
    }
    for (std::size_t i = 0; i < survey_->origins.size() && !roots.doubts.empty(); ++i) {
      if (const std::optional<std::size_t> place = survey_->origins[i].place)
        roots.own_rules.emplace(survey_->found.markers[i].key, &own_rules_[*place]);
    }
    add_all(kept, warn_of_other_roots(session_, roots));
    add_all(kept, warn_of_held_retries(session_, of_files));
    work_.memory.doubts = std::move(kept);
  }

  // Returns the chain of each stored place. Chain 0 is for all other files.
  std::vector<std::uint32_t> add_chains() {
    Chain common = drift::chain_of(kDrift, moves_);
    add_all(common, aliases_);
    work_.add_chain(std::move(common));
    std::vector<std::uint32_t> chains(own_rules_.size());
    for (std::size_t i = 0; i < own_rules_.size(); ++i) {
      match::Stage rules = own_rules_[i];
      if (rules.empty()) continue;
      siblings_.fill(rules);
      drift::add_rules(rules, moves_);
      Chain chain = drift::chain_of(kDrift, std::move(rules));
      if (!aliases_.empty()) chain.push_back({drift::kSameAliases});
      chains[i] = work_.add_chain(std::move(chain));
    }
    return chains;
  }

  void plan_jobs() {
    selection::Found& found = survey_->found;
    if (watches_loose_files()) quiet_.watch_loose_files(found.files);
    std::erase_if(found.files, [&](const selection::FoundFile& file) {
      return !quiet_.must_read(file) && !retries_.is_due(file.key);
    });
    if (!found.files.empty()) {
      for (drift::Step& alias : aliases_) siblings_.fill(alias.rules);
    }
    if (!earlier_.empty()) {
      std::vector<selection::FoundFile> loose;
      std::ranges::copy_if(found.files, std::back_inserter(loose), [&](const auto& file) {
        return !file.marker && !retries_.is_due(file.key);
      });
      warn_of_earlier_roots(session_, loose, earlier_, settled_paths());
    }

    const std::vector<std::uint32_t> chains = add_chains();
    const auto chain_of = [&](const std::optional<std::size_t>& dialogue) {
      const auto place = dialogue ? survey_->origins[*dialogue].place : std::nullopt;
      return place ? chains[*place] : 0;
    };
    for (selection::FoundFile& file : std::exchange(found.files, {})) {
      const std::uint32_t chain = retries_.chain_for(file.key, chain_of(file.marker));
      work_.jobs.push_back({std::move(file.key), chain, file.is_link});
    }
    std::ranges::stable_sort(work_.jobs, {}, &Job::chain);  // few matchers are then alive at once
    attach_faults();
    for (const selection::Obstacle& folder : found.unreadable)
      retries_.leave_folder(folder.problem.path, chain_of(folder.marker));
    retries_.finish();
    work_.hidden = std::move(found.hidden);
  }

  // A dialogue whose `path` could not be read is reported through its job, even if unselected.
  void attach_faults() {
    std::map<std::string_view, const store::Fault*> faults;
    for (std::size_t i = 0; i < survey_->origins.size(); ++i) {
      const std::optional<store::Fault>& fault = survey_->origins[i].fault;
      if (fault) faults[survey_->found.markers[i].key] = &*fault;
    }
    for (Job& job : work_.jobs) {
      if (const auto fault = faults.extract(job.key)) job.known_fault = fault.mapped();
    }
    for (const auto& [key, fault] : faults) {
      work_.jobs.push_back({std::string(key), work_.add_chain({}), false, fault});
    }
  }

  void require_something_to_check() const {
    if (work_.jobs.empty()) return session_.report.problems.push_back(nothing_to_check());
    if (session_.options.drift && !state_.memory.location && survey_->places.empty()) {
      session_.report.problems.push_back(
          {"", kind_name(ProblemKind::config),
           "--check cannot tell whether the root has moved: no dialogue.json has a usable "
           "\"path\", and no earlier run is remembered. To check the aliases alone, add "
           "--no-drift"});
    }
  }

  const Session& session_;
  const State& state_;
  const bool full_;
  Work work_;
  Retries retries_;
  drift::SiblingFinder siblings_{session_.fs};
  std::optional<Survey> survey_;
  std::optional<match::Path> previous_root_;  // if the root has moved since the last run
  match::Stage moves_;                        // for every file
  match::Stage earlier_;  // from earlier roots that are gone, and are not among the moves
  match::Stage unclear_;  // from stored roots that may or may not be stale; only asked about
  Chain aliases_;
  QuietBoot quiet_;
  std::vector<match::Stage> own_rules_;  // for each of the survey's places
};

}  // namespace

void heal_workspace(Session& session, const match::Stage& rules, const PerformHeal& perform) {
  with_state(session, [&](const State& state) {
    const Report before = session.report;
    Aligner aligner(session, state, rules);
    match::Stage restored = aligner.rules_for_restored_files();
    if (restored.empty()) return aligner.run(perform);
    session.report = before;
    drift::add_rules(restored, rules);
    Aligner(session, state, std::move(restored)).run(perform);
  });
}

}  // namespace paths_align::run
