// Plays random sequences of what happens to several projects of one user, all with --all. After
// each event, every project that is not in the middle of something must be exact: its place, its
// files, and Claude Code's sessions and settings for it.
#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>

#include "entry_points.h"
#include "os/scratch_test.h"
#include "run/projects.h"
#include "run/script.h"
#include "unreliable_file_system.h"

namespace paths_align::test {
namespace {

constexpr std::size_t kKeptRuns = 3;
constexpr std::size_t kMostProjects = 4;
constexpr std::size_t kWritesOfAMove = 64;

// What was done to a project, and is one step of undo.
struct Deed {
  enum class Kind { move, repair, heal, copy, undo };  // a repair names both places; a heal none

  Kind kind = Kind::move;
  std::string from;
  std::string to;
  bool was_moved_by_hand = false;
  int time = 0;
};

struct Project {
  std::size_t number = 0;
  std::string place;
  std::map<std::string, int> notes;  // each with the time when it was written
  std::map<std::string, int> sessions;
  bool has_settings = true;
  std::vector<Deed> history;
  bool is_history_known = true;
  std::optional<Deed> unfinished;  // killed, or held up by a busy file
};

class ProjectSequence {
 public:
  ProjectSequence(const std::string& folder, Script& script) : disk_(folder), script_(script) {}

  std::string play(const std::vector<std::string>& odds) {
    const std::map<std::string, void (ProjectSequence::*)(Project&)> events{
        {"work", &ProjectSequence::work},
        {"move", &ProjectSequence::move},
        {"copy", &ProjectSequence::copy},
        {"swap", &ProjectSequence::swap},
        {"swap_by_hand", &ProjectSequence::swap_by_hand},
        {"busy_move", &ProjectSequence::busy_move},
        {"kill_move", &ProjectSequence::kill_move},
        {"kill_undo", &ProjectSequence::kill_undo},
        {"kill_and_move_by_hand", &ProjectSequence::kill_and_move_by_hand},
        {"undo", &ProjectSequence::undo},
        {"undo_newest", &ProjectSequence::undo_newest},
        {"undo_with_a_stranger", &ProjectSequence::undo_with_a_stranger},
        {"prune", &ProjectSequence::prune},
        {"prune_all", &ProjectSequence::prune_all}};
    start();
    while (!story_.has_failed()) {
      const std::optional<std::string> event = script_.next_event(odds);
      if (!event) break;
      Project& project = any_project();
      story_.tell("# " + *event + " " + project.place);
      (this->*events.at(*event))(project);
      verify();
    }
    // The last step of a killed undo is made by whichever project starts next.
    for (auto& [number, project] : projects_) finish_undo(project);
    for (auto& [number, project] : projects_) {
      finish(project);
      const Report report = succeed(heal(project.place));
      if (!report.files.empty()) story_.fail("the last start changes " + report.files[0].path);
    }
    verify();
    return story_.fault();
  }

 private:
  struct Command {
    std::string name;
    std::function<Report(os::FileSystem&)> call;
  };

  void start() {
    next_number_ = 2 + script_.below(2);
    disk_.create(next_number_);
    for (std::size_t number = 0; number < next_number_; ++number) {
      Project& project = projects_[number] = {.number = number, .place = disk_.places()[number]};
      write(project);
      write(project);
      succeed(heal(project.place));
    }
  }

  // The user also goes on working in a folder whose move was killed.
  void work(Project& project) {
    const std::optional<Deed>& deed = project.unfinished;
    if (!deed || deed->kind != Deed::Kind::move || project.place != deed->from) finish(project);
    write(project);
  }

  void move(Project& project) {
    if (const auto deed = begin_move(project)) carry_out(project, *deed);
  }

  void copy(Project& original) {
    finish(original);
    const std::optional<std::string> place = free_place();
    if (!place || projects_.size() == kMostProjects) return;
    const std::size_t number = next_number_++;
    story_.tell("cp -r " + original.place + " " + *place);
    disk_.copy(original.place, *place, number);
    Project& project = projects_[number] = {
        .number = number, .place = *place, .notes = original.notes, .has_settings = false};
    succeed(script_.below(2) == 0 ? heal(*place) : migration(original.place, *place, false));
    remember(project, {Deed::Kind::copy, original.place, *place, true, ++time_});
    write(project);
  }

  void swap(Project& one) {
    Project& other = any_project();
    finish(one);
    finish(other);
    const std::optional<std::string> spare = free_place();
    if (&one == &other || !spare) return;
    const std::string first = one.place;
    const std::string second = other.place;
    carry_out(one, {Deed::Kind::move, first, *spare, false, ++time_});
    carry_out(other, {Deed::Kind::move, second, first, false, ++time_});
    carry_out(one, {Deed::Kind::move, *spare, second, false, ++time_});
  }

  // Nothing tells whose the sessions of the two places are then, but none may be lost.
  void swap_by_hand(Project& one) {
    Project& other = any_project();
    finish(one);
    finish(other);
    const std::optional<std::string> spare = free_place();
    if (&one == &other || !spare) return;
    const std::string first = one.place;
    const std::string second = other.place;
    move_by_hand(one, *spare);
    move_by_hand(other, first);
    move_by_hand(one, second);
    for (const Project* project : {&one, &other}) succeed(heal(project->place));
    for (Project* project : {&one, &other}) {
      for (const auto& [name, time] : std::exchange(project->sessions, {})) {
        if (disk_.remove_session(name) != 1) story_.fail("session " + name + " is lost or doubled");
      }
      project->has_settings = project->is_history_known = false;
    }
  }

  // A --move is refused. Any other run leaves the file to the next start.
  void busy_move(Project& project) {
    std::optional<Deed> deed = begin_move(project);
    if (!deed) return;
    fs_.busy_ending = project.place + "/" + project.notes.begin()->first;
    story_.tell("busy: " + fs_.busy_ending);
    const Report report = run(command_for(*deed));
    fs_.busy_ending.clear();
    if (report.ok() && report.warnings.empty()) story_.fail("nothing is said of the busy file");
    if (deed->kind == Deed::Kind::move) return;
    deed->kind = Deed::Kind::heal;
    project.unfinished = deed;
    project.is_history_known = false;
  }

  // If the project has such a move already, it is the repetition that is killed.
  void kill_move(Project& project) {
    finish_undo(project);
    if (const auto deed = project.unfinished ? project.unfinished : begin_move(project))
      kill(project, *deed);
  }

  void kill_and_move_by_hand(Project& project) {
    finish(project);
    const std::optional<std::string> place = free_place();
    if (!place) return;
    kill(project, {Deed::Kind::move, project.place, *place, false, ++time_});
    if (project.place == *place) return;
    move_by_hand(project, *place);
    project.unfinished->was_moved_by_hand = true;
    if (script_.below(2) == 0) project.unfinished->kind = Deed::Kind::repair;
  }

  // With a second run in the history, repeating an undo that had just ended would take that too.
  void kill_undo(Project& project) {
    finish(project);
    if (!project.is_history_known || project.history.size() != 1) return;
    const Deed deed = project.history.back();
    if (deed.was_moved_by_hand || !is_free(deed.from)) return;
    discard_later_work(project, deed);
    project.history.clear();
    kill(project, {Deed::Kind::undo, deed.to, deed.from});
  }

  void undo(Project& project) {
    finish(project);
    if (!project.is_history_known) prune(project);
    expect_history(project.place, project.history.size());
    if (project.history.empty()) {
      run(undoing(project.place));  // which must not take another project's run
    } else {
      take_back(project, undoing(project.place));
    }
  }

  void undo_newest(Project& /*project*/) {
    if (Project* project = newest()) take_back(*project, undoing(""));
  }

  // The project has moved on by hand, and another folder has its name.
  void undo_with_a_stranger(Project& /*project*/) {
    Project* project = newest();
    const std::optional<std::string> aside = free_place();
    if (project == nullptr || !aside) return;
    const Deed deed = project->history.back();
    if (deed.was_moved_by_hand || deed.from == *aside) return;
    move_by_hand(*project, *aside);
    disk_.add_note(deed.to, "stranger.txt");
    if (run(undoing("")).ok()) story_.fail("the undo does not say that the project is gone");
    if (!std::filesystem::exists(deed.to)) return story_.fail("the stranger was renamed");
    expect(disk_.check_notes(deed.to, {"stranger.txt"}, deed.to));
    disk_.remove(deed.to);
    move_by_hand(*project, deed.to);
  }

  void prune(Project& project) {
    finish_undo(project);
    succeed(pruning(project.place));
    forget_history(project);
  }

  void prune_all(Project& /*project*/) {
    for (auto& [number, project] : projects_) finish_undo(project);
    succeed(pruning(""));
    for (auto& [number, project] : projects_) forget_history(project);
    is_order_known_ = true;
    expect_history("", 0);
  }

  // Chooses a place and a command, and moves the folder if the command does not.
  std::optional<Deed> begin_move(Project& project) {
    finish(project);
    const std::optional<std::string> place = free_place();
    if (!place) return std::nullopt;
    using Kind = Deed::Kind;
    const Kind kind = script_.one_of<Kind>({Kind::move, Kind::move, Kind::repair, Kind::heal});
    const Deed deed{kind, project.place, *place, kind != Kind::move, ++time_};
    if (deed.was_moved_by_hand) move_by_hand(project, *place);
    return deed;
  }

  void carry_out(Project& project, Deed deed) {
    // A --move cannot know that it is being repeated if it had written nothing, or was pruned.
    if (deed.kind == Deed::Kind::move && project.place == deed.to &&
        (deed.was_moved_by_hand || !project.is_history_known)) {
      const Report report = run(command_for(deed));
      if (!report.ok() && report.problems[0].kind != "usage") story_.fail("the command fails");
      if (!report.ok()) succeed(migration(deed.from, deed.to, false));
    } else {
      succeed(command_for(deed));
    }
    project.place = deed.to;
    remember(project, std::move(deed));
  }

  void kill(Project& project, const Deed& deed) {
    Command command = deed.kind == Deed::Kind::undo ? undoing(deed.from) : command_for(deed);
    fs_.writes_left = static_cast<int>(script_.below(kWritesOfAMove));
    command.name += ", killed after " + std::to_string(*fs_.writes_left);
    run(command);
    fs_.writes_left.reset();
    fs_.was_killed = false;
    if (disk_.place_of(project.number) == deed.to) project.place = deed.to;
    project.unfinished = deed;
  }

  void finish(Project& project) {
    const std::optional<Deed> deed = std::exchange(project.unfinished, std::nullopt);
    if (!deed) return;
    if (deed->kind != Deed::Kind::undo) {
      carry_out(project, *deed);
      is_order_known_ = false;
    } else {
      run(undoing(project.place));
      project.place = deed->to;
    }
    verify();
  }

  // After --prune, a killed move can be repeated, but a killed undo cannot.
  void finish_undo(Project& project) {
    if (project.unfinished && project.unfinished->kind == Deed::Kind::undo) finish(project);
  }

  void take_back(Project& project, const Command& command) {
    const Deed deed = project.history.back();
    if (deed.kind != Deed::Kind::copy && !is_free(deed.from)) {
      if (deed.was_moved_by_hand || !std::filesystem::exists(deed.from)) return;
      if (run(command).ok()) story_.fail("the undo does not say that the old name is taken");
      return;
    }
    discard_later_work(project, deed);
    project.history.pop_back();
    succeed(command);
    if (deed.kind == Deed::Kind::copy) {
      expect(disk_.check_notes(deed.to, names_of_notes(project), deed.from));
      story_.tell("rm -r " + deed.to);
      disk_.remove(deed.to);
      projects_.erase(std::size_t{project.number});
    } else if (deed.was_moved_by_hand && disk_.place_of(project.number) == deed.to) {
      move_by_hand(project, deed.from);
    } else {
      project.place = deed.from;
    }
  }

  // Undo is no migration, so it leaves a note that came after the run. Later sessions do follow, if
  // the run moved any.
  void discard_later_work(Project& project, const Deed& deed) {
    const auto is_later = [&](const auto& item) { return item.second > deed.time; };
    for (const auto& note : project.notes) {
      if (is_later(note)) disk_.remove(project.place + "/" + note.first);
    }
    std::erase_if(project.notes, is_later);
    if (deed.kind != Deed::Kind::copy && !std::ranges::all_of(project.sessions, is_later)) return;
    for (const auto& [name, time] : std::exchange(project.sessions, {})) disk_.remove_session(name);
  }

  // A run that was finished later counts from its start or from its end, so that order is dropped.
  Project* newest() {
    for (auto& [number, project] : projects_) finish(project);
    const auto is_known = [](const auto& item) { return item.second.is_history_known; };
    if (!is_order_known_ || !std::ranges::all_of(projects_, is_known)) {
      prune_all(projects_.begin()->second);
      move(any_project());
    }
    Project* found = nullptr;
    for (auto& [number, project] : projects_) {
      if (project.history.empty()) continue;
      if (found == nullptr || project.history.back().time > found->history.back().time)
        found = &project;
    }
    return found;
  }

  static void remember(Project& project, Deed deed) {
    project.history.push_back(std::move(deed));
    if (project.history.size() > kKeptRuns) project.history.erase(project.history.begin());
  }

  static void forget_history(Project& project) {
    project.history.clear();
    project.is_history_known = !project.unfinished;
  }

  void write(Project& project) {
    const std::string name = "n" + std::to_string(++time_);
    story_.tell("write " + name + " in " + project.place);
    disk_.add_note(project.place, name + ".txt");
    disk_.add_session(project.place, name);
    project.notes[name + ".txt"] = project.sessions[name] =
        project.unfinished ? project.unfinished->time : time_;
  }

  void move_by_hand(Project& project, const std::string& place) {
    verify_places();
    if (story_.has_failed()) return;
    story_.tell("mv " + project.place + " " + place);
    disk_.move(project.place, place);
    project.place = place;
  }

  void verify_places() {
    for (const auto& [number, project] : projects_) {
      const std::string place = disk_.place_of(number).value_or("no place");
      if (place != project.place)
        story_.fail("the project of " + project.place + " is at " + place);
    }
  }

  void verify() {
    verify_places();
    for (const auto& [number, project] : projects_) {
      if (project.unfinished || story_.has_failed()) continue;
      expect(disk_.check_notes(project.place, names_of_notes(project), project.place));
      for (const auto& [name, time] : project.sessions)
        expect(disk_.check_session(project.place, name));
      if (project.has_settings) expect(disk_.check_settings(project.place, number));
    }
  }

  void expect(const std::string& fault) {
    if (!fault.empty()) story_.fail(fault);
  }

  void expect_history(const std::string& root, std::size_t count) {
    const Report report =
        succeed({"--history " + root, [&](auto& fs) { return all::history(fs, {.root = root}); }});
    const std::size_t found = report.history ? report.history->size() : 0;
    if (found != count)
      story_.fail("the history has " + std::to_string(found) + ", not " + std::to_string(count));
  }

  static Command migration(const std::string& from, const std::string& to, bool renames) {
    return {"paths_migrate " + from + " " + to + (renames ? " --move" : ""),
            [=](auto& fs) { return all::migrate(fs, from, to, {.move = renames}); }};
  }
  static Command heal(const std::string& root) {
    return {"paths_align " + root,
            [=](auto& fs) { return run::align(fs, all::with_all({.root = root})); }};
  }
  static Command undoing(const std::string& root) {
    return {"--undo " + root, [=](auto& fs) { return all::undo(fs, {.root = root}); }};
  }
  static Command pruning(const std::string& root) {
    return {"--prune " + root, [=](auto& fs) { return all::prune(fs, {.root = root}); }};
  }
  static Command command_for(const Deed& deed) {
    if (deed.kind == Deed::Kind::heal) return heal(deed.to);
    return migration(deed.from, deed.to, deed.kind == Deed::Kind::move);
  }

  Report run(const Command& command) {
    story_.tell(command.name);
    Report report = command.call(fs_);
    for (const auto* said : {&report.warnings, &report.problems}) {
      for (const Report::Problem& one : *said)
        story_.tell("    " + one.kind + " " + one.path + ": " + one.message);
    }
    return report;
  }

  Report succeed(const Command& command) {
    Report report = run(command);
    if (!report.ok()) story_.fail("the command fails");
    return report;
  }

  static std::vector<std::string> names_of_notes(const Project& project) {
    std::vector<std::string> names;
    for (const auto& [name, time] : project.notes) names.push_back(name);
    return names;
  }

  Project& any_project() {
    const auto index = static_cast<std::ptrdiff_t>(script_.below(projects_.size()));
    return std::next(projects_.begin(), index)->second;
  }

  // An unfinished move keeps both of its places.
  bool is_free(const std::string& place) const {
    return std::ranges::none_of(projects_, [&](const auto& item) {
      const std::optional<Deed>& deed = item.second.unfinished;
      return item.second.place == place || (deed && (deed->from == place || deed->to == place));
    });
  }

  std::optional<std::string> free_place() {
    std::vector<std::string> places = disk_.places();
    std::erase_if(places, [this](const std::string& place) { return !is_free(place); });
    if (places.empty() || story_.has_failed()) return std::nullopt;
    return script_.one_of(places);
  }

  Projects disk_;
  Script& script_;
  UnreliableFileSystem fs_;
  Story story_;
  std::map<std::size_t, Project> projects_;
  std::size_t next_number_ = 0;
  int time_ = 0;
  bool is_order_known_ = true;
};

class ProjectsModel : public os::ScratchTest {
 protected:
  Play playing(const std::vector<std::string>& odds) const {
    return [=, this](Script& script) { return ProjectSequence(at("w"), script).play(odds); };
  }
};

TEST_F(ProjectsModel, EveryProjectEndsExactWhateverHappensToTheOthers) {
  play_random_scripts(200, playing({"work",
                                    "work",
                                    "move",
                                    "move",
                                    "move",
                                    "copy",
                                    "swap",
                                    "swap_by_hand",
                                    "busy_move",
                                    "kill_move",
                                    "kill_move",
                                    "kill_move",
                                    "kill_undo",
                                    "kill_and_move_by_hand",
                                    "undo",
                                    "undo",
                                    "undo",
                                    "undo_newest",
                                    "undo_with_a_stranger",
                                    "prune",
                                    "prune_all"}));
}

TEST_F(ProjectsModel, SequencesThatOnceWentWrong) {
  const std::vector<std::string> sequences{
      "start 0; move 0 0 0; move 1 0 0; undo 0",
      "start 0; busy_move 0 1 3",
      "start 0; move 0 0 0; undo_with_a_stranger 0 1",
      "start 0; kill_move 0 0 0 63; move 1 0 0",
      "start 0; kill_and_move_by_hand 0 0 30; move 1 0 0; undo 0",
      "start 0; move 1 1 0; kill_move 1 3 2 33",
      "start 0; kill_move 0 2 1 52; busy_move 1 2 0; kill_and_move_by_hand 1 2 28 1; undo 0",
      "start 1; kill_move 1 0 3 16; move 0 1 1; work 1; kill_undo 0 24",
      "start 0; kill_move 0 0 0 30; work 0; move 1 0 0; undo 0",
      "start 1; kill_move 1 1 1 27; kill_and_move_by_hand 2 1 23 1; swap_by_hand 2 2 0; undo 1",
      "start 0; copy 1 3 1; move 2 1 2; move 1 2 2; undo 1",
      "start 0; kill_move 0 1 1 37; copy 0 0 1; kill_move 0 1 1 39; undo 2",
      "start 1; move 0 2 1; kill_move 0 2 3 43; copy 0 2 1; undo 3",
      "start 1; move 1 1 0; copy 1 0 1; swap 1 0 0; undo 3",
      "start 0; move 0 1 0; move 0 3 2; copy 0 2 0; undo 2",
      "start 0; work 0; move 0 3 1; kill_move 0 3 1 42; work 0; undo 0",
      "start 0; kill_and_move_by_hand 0 0 50; swap 0 1 1; kill_move 0 2 0 48; undo 0",
      "start 1; kill_move 1 2 0 40; move 0 1 0; kill_undo 1 56; undo 0"};
  play_scripts(sequences, playing({}));
}

}  // namespace
}  // namespace paths_align::test
