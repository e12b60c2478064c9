// Plays random sequences of what happens to a workspace. After each boot, every stored path must
// lead where its folder now is, or have been named in a warning.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <set>

#include "os/scratch_test.h"
#include "run/runs.h"
#include "run/script.h"
#include "run/world.h"
#include "unreliable_file_system.h"

namespace paths_align::test {
namespace {

struct Tally {
  std::size_t right = 0;
  std::size_t named = 0;
  std::size_t unpromised = 0;
};

class Sequence {
 public:
  Sequence(const std::string& folder, Script& script) : world_(folder), script_(script) {}

  // Returns what went wrong and how it came about, or nothing.
  std::string play(Tally& tally) {
    world_.add_folder("b");
    world_.add_folder("./m");
    for (std::size_t count = 1 + below(3); count > 0; --count) world_.add_dialogue(world_.root());
    for (int i = 0; i < 4; ++i) world_.store(one_of(world_.lists()), any_local_folder());
    if (below(3) > 0) boot();

    const std::map<std::string, void (Sequence::*)()> events{
        {"work", &Sequence::work},
        {"work_without_a_boot", &Sequence::work_without_a_boot},
        {"move_root", &Sequence::move_root},
        {"copy_root", &Sequence::copy_root},
        {"move_folder", &Sequence::move_folder},
        {"add_folder", &Sequence::add_folder},
        {"import", &Sequence::import},
        {"back_up_or_restore", &Sequence::back_up_or_restore},
        {"change_busy_file", &Sequence::change_busy_file},
        {"kill_a_boot", &Sequence::kill_a_boot},
        {"undo_a_heal", &Sequence::undo_a_heal}};
    const std::vector<std::string> odds{"work",
                                        "work",
                                        "work_without_a_boot",
                                        "move_root",
                                        "move_root",
                                        "copy_root",
                                        "move_folder",
                                        "move_folder",
                                        "move_folder",
                                        "add_folder",
                                        "import",
                                        "back_up_or_restore",
                                        "change_busy_file",
                                        "kill_a_boot",
                                        "undo_a_heal"};
    while (!story_.has_failed()) {
      const std::optional<std::string> event = script_.next_event(odds);
      if (!event) break;
      (this->*events.at(*event))();
    }

    fs_.busy_ending.clear();
    boot();
    const Report check = run("check", [](auto& fs, Options options) {
      options.check = true;
      return run::align(fs, options);
    });
    if (!check.files.empty() && !is_any_excused(check))
      fail("--check finds " + check.files[0].path);
    for (const Reference& reference : world_.references()) {
      ++(is_right(reference)              ? tally.right
         : named_.contains(reference.tag) ? tally.named
                                          : tally.unpromised);
    }
    return story_.fault();
  }

 private:
  // The application starts behind the boot gate, and saves some paths.
  void work() {
    boot();
    if (below(3) == 0) world_.add_dialogue(world_.root());
    for (int i = 0; i < 3; ++i) store(any_local_folder());
    // Talk of the imports' root must stay as it is, in the files that were here from the start.
    if (!was_imported_into_first_) world_.store(world_.lists()[below(3)], World::kForeignRoot);
  }

  void work_without_a_boot() {
    tell("new dialogue");
    world_.add_dialogue(world_.root());
    store(World::kRoot);
  }

  void move_root() {
    const std::string before = world_.root();
    if (!move(World::kRoot)) return;
    if (below(4) == 0) migrate(before, world_.root(), below(2) == 0);
  }

  void copy_root() {
    const std::vector<std::string> places = world_.free_places(false);
    if (places.empty()) return;
    world_.copy_root(one_of(places));
    note_arrival(World::kRoot);
    tell("copy the root to " + world_.root());
  }

  void move_folder() {
    const std::size_t folder = 2 + below(world_.folder_count() - 2);
    const std::string place = world_.place_of(folder);
    const std::string before = world_.path_of(folder);
    if (!move(folder)) return;
    const bool record = below(2) == 0;
    if (!record) unrecorded_.insert(folder);
    const Report report = migrate(before, world_.path_of(folder), record);
    if (!report.ok() || report.files.empty() || !report.notes.empty() || below(6) > 0) return;
    run("undo", run::undo);
    world_.move(folder, place);
    tell("move it back");
  }

  void add_folder() {
    const std::vector<std::string> places = world_.free_places(true);
    if (places.size() < 4) return;
    world_.add_folder(one_of(places));
    note_arrival(world_.folder_count() - 1);
    tell("new folder " + world_.path_of(world_.folder_count() - 1));
    // An application that ran before the heal would store paths that nothing tells from the root's.
    work();
  }

  void import() {
    tell("import");
    was_imported_into_first_ = was_imported_into_first_ || !has_booted_;
    world_.add_dialogue(world_.path_of(World::kForeignRoot));
  }

  // A backup is promised to catch up with the root and with recorded moves, unless its paths have
  // come to mean something else.
  void back_up_or_restore() {
    if (backup_.empty()) {
      boot();
      tell("back up");
      backup_ = world_.read_files();
      in_backup_.clear();
      for (const Reference& reference : world_.references())
        in_backup_.emplace_back(reference,
                                is_right(reference) ? world_.place_of(reference.meant) : "?");
      unrecorded_.clear();
      arrivals_.clear();
      return;
    }
    tell("restore");
    world_.write_files(backup_);
    for (const auto& [reference, place] : in_backup_) {
      const bool is_reused = reference.meant != World::kRoot && arrivals_.contains(place);
      if (place == "?" || is_reused || unrecorded_.contains(reference.meant))
        unpromised_.insert(reference.tag);
    }
    boot();
  }

  void change_busy_file() {
    fs_.busy_ending = below(4) == 0   ? ""
                      : below(4) == 0 ? "/0/dialogue.json"
                                      : one_of(world_.lists());
    tell("busy: " + fs_.busy_ending);
  }

  void kill_a_boot() { run_and_kill("boot", run::align); }

  void undo_a_heal() {
    const Report heal = boot();
    if (!heal.ok() || heal.files.empty() || !heal.notes.empty()) return;
    store(World::kRoot);
    run("undo", run::undo);
  }

  using Command = std::function<Report(os::FileSystem&, Options)>;

  Report boot() {
    Report report = run("boot", run::align);
    if (says(report.warnings, "--full")) {
      run("boot --full", [](auto& fs, Options options) {
        options.full = true;
        return run::align(fs, options);
      });
      report.notes.emplace_back("another run has followed");
    }
    has_booted_ = true;
    if (report.ok()) verify();
    return report;
  }

  Report migrate(const std::string& from, const std::string& to, bool record) {
    const std::string name = "migrate " + from + " " + to + (record ? " --record" : "");
    const Command command = [&](os::FileSystem& fs, Options options) {
      options.record = record;
      return run::migrate(fs, from, to, options);
    };
    if (below(5) == 0) run_and_kill(name, command);
    Report report = run(name, command);
    if (!says(report.problems, "migrate again") && !says(report.warnings, "migrate again"))
      return report;
    run("boot", run::align);
    return run(name, command);
  }

  void run_and_kill(const std::string& name, const Command& command) {
    fs_.writes_left = static_cast<int>(below(30));
    run(name + ", killed after " + std::to_string(*fs_.writes_left), command);
    fs_.writes_left.reset();
    has_lost_warnings_ = std::exchange(fs_.was_killed, false) || has_lost_warnings_;
  }

  Report run(const std::string& name, const Command& command) {
    tell(name);
    // What a killed run had to say must not be lost for good.
    if (std::exchange(has_lost_warnings_, false)) {
      const Report check = run::align(fs_, {.root = world_.root(), .check = true, .jobs = 1});
      note_names(check, world_.references());
    }
    const std::vector<Reference> before = world_.references();
    Report report = command(fs_, {.root = world_.root(), .jobs = 1});
    if (fs_.was_killed) return report;
    note_names(report, before);
    for (const Report::Problem& problem : report.problems) {
      const std::set<std::string> expected{"busy", "changed", "drift", "retry"};
      if (!expected.contains(problem.kind)) fail(problem.message);
    }
    return report;
  }

  // A warning names a path if it gives the command for its folder, or says that its file was left.
  void note_names(const Report& report, const std::vector<Reference>& references) {
    for (const auto* said : {&report.warnings, &report.problems}) {
      for (const Report::Problem& problem : *said) {
        tell("    " + problem.kind + " " + problem.path + ": " + problem.message);
        for (const Reference& reference : references) {
          const std::string top = reference.folder.substr(0, world_.root().size());
          const bool has_command = says({problem}, "run: paths_migrate " + top + " ") ||
                                   says({problem}, "run: paths_migrate " + reference.folder + " ");
          const bool is_its_file = is_file(problem.path, reference);
          if (problem.kind == "changed" ? is_its_file
                                        : has_command && (is_its_file || problem.path.empty()))
            named_.insert(reference.tag);
        }
      }
    }
  }

  void verify() {
    for (const Reference& reference : world_.references()) {
      if (is_right(reference) || is_excused(reference)) continue;
      fail(reference.file + " has " + reference.folder + "/" + reference.tag + ", which is in " +
           world_.path_of(reference.meant));
    }
  }

  bool is_right(const Reference& reference) const {
    return reference.folder == world_.path_of(reference.meant);
  }
  bool is_excused(const Reference& reference) const {
    return named_.contains(reference.tag) || unpromised_.contains(reference.tag);
  }
  bool is_any_excused(const Report& report) const {
    return std::ranges::any_of(world_.references(), [&](const Reference& reference) {
      return is_file(report.files[0].path, reference) && is_excused(reference);
    });
  }
  static bool is_file(const std::string& shown, const Reference& reference) {
    return "workspace/" + shown == reference.file || shown == "../" + reference.file;
  }
  static bool says(const std::vector<Report::Problem>& problems, const std::string& words) {
    return std::ranges::any_of(problems, [&](const Report::Problem& problem) {
      return problem.message.find(words) != std::string::npos;
    });
  }

  bool move(std::size_t folder) {
    const std::vector<std::string> places = world_.free_places(folder != World::kRoot);
    if (places.empty()) return false;
    const std::string before = world_.path_of(folder);
    world_.move(folder, one_of(places));
    note_arrival(folder);
    tell("move " + std::string(folder == World::kRoot ? "the root " : "") + before + " " +
         world_.path_of(folder));
    return true;
  }
  void note_arrival(std::size_t folder) { arrivals_.insert(world_.place_of(folder)); }
  void store(std::size_t folder) {
    const std::string file = one_of(world_.lists());
    world_.store(file, folder);
    tell("store " + world_.path_of(folder) + " in " + file);
  }
  std::size_t any_local_folder() {
    const std::size_t folder = below(world_.folder_count());
    return folder == World::kForeignRoot ? World::kRoot : folder;
  }

  std::size_t below(std::size_t count) { return script_.below(count); }
  std::string one_of(const std::vector<std::string>& items) { return script_.one_of(items); }
  void tell(const std::string& line) { story_.tell(line); }
  void fail(const std::string& fault) { story_.fail(fault); }

  World world_;
  Script& script_;
  UnreliableFileSystem fs_;
  bool has_lost_warnings_ = false;
  bool has_booted_ = false;
  bool was_imported_into_first_ = false;  // the imports may then outnumber the others
  std::set<std::string> named_;
  std::set<std::string> unpromised_;
  World::Files backup_;
  std::vector<std::pair<Reference, std::string>> in_backup_;  // with the place that each named
  std::set<std::size_t> unrecorded_;                          // folders moved since the backup
  std::set<std::string> arrivals_;                            // places taken since the backup
  Story story_;
};

using Model = os::ScratchTest;

TEST_F(Model, SequencesThatAreRareAndOnceWentWrong) {
  Tally tally;
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): each is longer than a line
  const std::vector<std::string> sequences{
      "start 0 0 1 2 0 0 0 1 2 0; copy_root 4; move_folder 0 4 1 1 5; undo_a_heal 1; "
      "undo_a_heal 2; move_root 2 0 1 3; move_root 0 2; import; add_folder 4 0 0 3 0 2 4 0 0; "
      "import; import",
      "start 2 0 2 2 0 4 3 1 0 0; back_up_or_restore; import; move_folder 0 2 0 3 1; "
      "move_folder 1 5 0 4 2; work 0 2 0 3 4 1 5 2; move_root 2 0 0 1; back_up_or_restore; "
      "work 0 3 3 1 1 0 7 0; add_folder 3 2 3 0 0 4 0 4 1; move_root 1 0 0 2",
      "start 0 0 3 2 0 2 3 1 2 0; work_without_a_boot 0; work_without_a_boot 1; "
      "back_up_or_restore; move_folder 1 1 0 2 1; back_up_or_restore; move_root 1 3; "
      "work 2 2 2 3 2 2 4 0; move_root 1 0 0 3; back_up_or_restore; change_busy_file 2 2 1",
      "start 0 0 1 2 3 1 2 1 3 2; change_busy_file 3 0; undo_a_heal; move_folder 1 2 1 4 2; "
      "back_up_or_restore; move_root 0 0 1 2; copy_root 3; move_folder 1 0 0 1 2; "
      "work 2 2 0 0 0 2 2 2; move_folder 1 0 1 3; move_folder 1 1 0 1 0",
      "start 2 1 1 4 3 2 0 4 1 2; move_folder 0 6 1 2; move_root 3 2; import; "
      "work 0 1 3 0 2 0 2 1; move_folder 0 5 0 1; move_folder 1 6 1 3 4; kill_a_boot 1; "
      "move_folder 0 3 1 2; work_without_a_boot 0; import",
      "start 1 1 1 2 2 0 1 3 1 1; move_folder 0 4 0 0 19; import; move_folder 0 0 1 4 1; "
      "work_without_a_boot 3; move_folder 0 3 1 2 0; copy_root 2; copy_root 3; "
      "move_folder 0 0 0 0 16 5; move_root 3 2; work 0 1 2 3 0 0 1 1",
      "start 2 4 3 0 3 0 1 4 3 0; move_root 0 3; change_busy_file 3 2 2; back_up_or_restore; "
      "move_root 0 3; move_root 2 1; move_folder 1 3 0 3 2; change_busy_file 3 3 1; "
      "move_folder 1 5 1 3 3; move_folder 0 4 0 0 22; move_folder 1 2 1 1 1",
      "start 1 3 0 2 0 1 3 1 1 1; move_folder 1 1 0 0 25; move_folder 0 6 0 3; import; "
      "move_root 2 3; move_folder 1 6 0 1 2; move_folder 1 5 0 4 3; move_folder 0 3 0 0 28; "
      "move_root 0 1; move_folder 0 5 1 4; move_folder 0 3 0 3",
      "start 0 0 0 2 1 0 3 0 3 0; back_up_or_restore; move_folder 0 4 0 2; work 0 2 0 0 3 0 0 2; "
      "add_folder 0 2 0 3 4 1 3 3 0; back_up_or_restore; back_up_or_restore; kill_a_boot 8; "
      "move_folder 2 1 1 3; work 2 3 1 2 0 4 1 0; import",
      "start 1 2 0 3 1 0 0 1 0 2; move_folder 1 1 1 1; add_folder 4 0 0 3 3 1 1 2 0; "
      "move_folder 1 1 0 2 5; kill_a_boot 1; add_folder 5 1 2 2 5 3 1 3 1; work 0 3 0 4 3 2 2 1; "
      "move_root 2 2; kill_a_boot 25; copy_root 1; work_without_a_boot 5"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  play_scripts(sequences, [&](Script& script) { return Sequence(at("w"), script).play(tally); });
}

TEST_F(Model, EveryStoredPathEndsRightOrIsNamed) {
  Tally tally;
  const unsigned count = play_random_scripts(
      300, [&](Script& script) { return Sequence(at("w"), script).play(tally); });
  std::cout << count << " sequences: " << tally.right << " paths right, " << tally.named
            << " named in a warning, " << tally.unpromised << " restored past what is promised\n";
  // Warning of everything would be no solution.
  if (count >= 100) {
    EXPECT_GT(tally.right, 10 * (tally.named + tally.unpromised));
  }
}

}  // namespace
}  // namespace paths_align::test
