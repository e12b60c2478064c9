// Plays random sequences of what happens to a workspace. After each boot, every stored path must
// lead where its folder now is, or have been named in a warning.
//
// PATHS_ALIGN_MODEL_COUNT and PATHS_ALIGN_MODEL_SEED choose the sequences.
#include <algorithm>
#include <functional>
#include <iostream>
#include <random>
#include <set>

#include "os/scratch_test.h"
#include "run/runs.h"
#include "support/text.h"
#include "workspace/unreliable_file_system.h"
#include "workspace/world.h"

namespace paths_align::test {
namespace {

struct Tally {
  std::size_t right = 0;
  std::size_t named = 0;
  std::size_t unpromised = 0;
};

class Sequence {
 public:
  Sequence(const std::string& folder, unsigned seed) : world_(folder), random_(seed) {}

  // Returns what went wrong and how it came about, or nothing.
  std::string play(Tally& tally) {
    world_.add_folder("b");
    world_.add_folder("./m");
    for (std::size_t count = 1 + below(3); count > 0; --count) world_.add_dialogue(world_.root());
    for (int i = 0; i < 4; ++i) world_.store(one_of(world_.lists()), any_local_folder());
    if (below(3) > 0) boot();

    using Event = void (Sequence::*)();
    const std::vector<Event> events{&Sequence::work,
                                    &Sequence::work,
                                    &Sequence::work_without_a_boot,
                                    &Sequence::move_root,
                                    &Sequence::move_root,
                                    &Sequence::copy_root,
                                    &Sequence::move_folder,
                                    &Sequence::move_folder,
                                    &Sequence::move_folder,
                                    &Sequence::add_folder,
                                    &Sequence::import,
                                    &Sequence::back_up_or_restore,
                                    &Sequence::change_busy_file,
                                    &Sequence::kill_a_boot,
                                    &Sequence::undo_a_heal};
    for (int i = 0; i < 10 && fault_.empty(); ++i) (this->*one_of(events))();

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
    return fault_.empty() ? "" : fault_ + "\n" + story_;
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

  std::size_t below(std::size_t count) { return random_() % count; }
  template <typename Item>
  Item one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  void tell(const std::string& line) {
    if (fault_.empty()) story_ += line + "\n";
  }
  void fail(const std::string& fault) {
    if (fault_.empty()) fault_ = fault;
  }

  World world_;
  std::mt19937 random_;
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
  std::string story_;
  std::string fault_;
};

unsigned setting(const char* name, unsigned otherwise) {
  return to_number<unsigned>(os::environment(name).value_or("")).value_or(otherwise);
}

using Model = os::ScratchTest;

TEST_F(Model, SequencesThatAreRareAndOnceWentWrong) {
  Tally tally;
  for (const unsigned seed : {1592, 5191, 6528, 6653, 7293, 12648, 13403, 14940, 15110, 18779}) {
    EXPECT_EQ(Sequence(at("w"), seed).play(tally), "") << "seed " << seed;
  }
}

TEST_F(Model, EveryStoredPathEndsRightOrIsNamed) {
  const unsigned first = setting("PATHS_ALIGN_MODEL_SEED", 1);
  const unsigned count = setting("PATHS_ALIGN_MODEL_COUNT", 300);
  Tally tally;
  unsigned failures = 0;
  for (unsigned seed = first; seed < first + count && failures < 10; ++seed) {
    const std::string fault = Sequence(at("w"), seed).play(tally);
    EXPECT_TRUE(fault.empty()) << "seed " << seed << ": " << fault;
    failures += fault.empty() ? 0 : 1;
  }
  std::cout << count << " sequences: " << tally.right << " paths right, " << tally.named
            << " named in a warning, " << tally.unpromised << " restored past what is promised\n";
  // Warning of everything would be no solution.
  if (count >= 100) {
    EXPECT_GT(tally.right, 10 * (tally.named + tally.unpromised));
  }
}

}  // namespace
}  // namespace paths_align::test
