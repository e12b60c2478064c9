#include "commit/moving_project.h"

#include <algorithm>
#include <stdexcept>

#include "commit/outcomes.h"
#include "entry_points.h"
#include "support/files.h"

namespace paths_align::test {
namespace {

const std::string kEarlierNotes = "Of an earlier project";

Tree with_folders(Tree tree) {
  for (const auto& item : Tree(tree)) {
    for (auto folder = parent_of(item.first); !folder.empty(); folder = parent_of(folder))
      tree[std::string(folder)] = {os::FileType::directory};
  }
  return tree;
}

// The file that says whose Claude Code's lock is may outlast the lock, until the next run.
Tree user_files_in(Tree tree) {
  std::erase_if(tree, [](const auto& item) { return item.first.ends_with(".lock.paths_align"); });
  return tree;
}

}  // namespace

bool only_reads(std::string_view call) {
  return call.starts_with("read") || call.starts_with("open") || call.ends_with("status") ||
         call == "list" || call == "real_path";
}

Tree MovingProject::files(bool has_moved) const {
  const std::string here = has_moved ? new_ : old_;
  const std::string project = here.substr(sandbox_.root().size() + 1);
  const std::string sessions = "home/.claude/projects/" + claude_slug(here);
  const std::string earlier = "home/.claude/projects/" + claude_slug(new_);
  const auto text = [](std::string content) { return Item{.content = std::move(content)}; };
  const auto entry = [](const std::string& path, const std::string& trust,
                        const std::string& tools) {
    return '"' + path + R"(":{"hasTrustDialogAccepted":)" + trust + R"(,"allowedTools":[)" + tools +
           "]}";
  };
  const std::string entries =
      has_moved ? entry(new_, "true", R"("Read","Edit")")
                : entry(old_, "true", R"("Edit")") + "," + entry(new_, "false", R"("Read")");
  return {
      {project + "/.env", text("KEY=made-up\nDIR=" + here + "\n")},
      {project + "/notes.txt", text("See " + here + "/.env\n")},
      {project + "/latest", {os::FileType::link, here + "/notes.txt"}},
      {project + "/workspace/agents/d/dialogue.json",
       text(R"({"path": ")" + here + R"(/workspace/agents/d"})")},
      {"home/.claude.json", text(R"({"projects":{)" + entries + "}}")},
      {sessions + "/one.jsonl", text(R"({"type":"user","cwd":")" + here + "\"}\n")},
      {sessions + (has_moved ? "/memory/a-2.png" : "/memory/a.png"), text("A picture")},
      {earlier + "/memory/a.png", text("Another picture")},
      {earlier + "/earlier.jsonl", text(R"({"n":1,"cwd":")" + new_ + "\"}\n")},
      {earlier + "/memory/notes.md", text((has_moved ? "In " + here + "\n" : "") + kEarlierNotes)},
      {sessions + "/memory/notes.md" + (has_moved ? ".joined" : ""), text("In " + here)}};
}

void MovingProject::SetUp() {
  before_ = with_folders(files(false));
  after_ = with_folders(files(true));
  sandbox_.restore(before_);
  const Options start{.root = old_, .jobs = 1, .all = true};
  ASSERT_TRUE(is_ok(run::align(*disks(), start)));
  start_ = sandbox_.image();
}

MovingProject::Command MovingProject::migration(bool renames) const {
  return [this, renames](auto& fs) { return all::migrate(fs, old_, new_, {.move = renames}); };
}

MovingProject::Command MovingProject::undoing() const {
  return [this](auto& fs) { return all::undo(fs, {.root = new_}); };
}

std::unique_ptr<FaultyFileSystem> MovingProject::disks() const {
  auto fs = std::make_unique<FaultyFileSystem>(sandbox_, GetParam().abilities);
  if (GetParam().has_two_disks) fs->second_disk = "usb";
  return fs;
}

Report MovingProject::run(const Command& command, const Hook& before_call) const {
  const auto fs = disks();
  fs->before_call = before_call;
  return command(*fs);
}

void MovingProject::kill(const Command& command, std::string_view call,
                         std::string_view ending) const {
  bool is_dead = false;
  run(command, [&](std::string_view made, const std::string& path) {
    is_dead = is_dead || (made == call && path.ends_with(ending));
    if (is_dead) throw std::runtime_error("killed");
  });
  ASSERT_TRUE(is_dead) << "it never called " << call << " on " << ending;
}

void MovingProject::move_by_hand() const {
  os::native_file_system().create_directory(std::string(parent_of(new_)));
  os::native_file_system().rename(old_, new_);
}

std::set<Tree> MovingProject::power_cuts(const Command& command, const Hook& before_call) const {
  const auto fs = disks();
  std::set<Tree> images;
  bool has_written = true;
  fs->before_call = [&](std::string_view call, const std::string& path) {
    if (has_written) images.merge(fs->crash_images());
    has_written = !only_reads(call);
    before_call(call, path);
  };
  command(*fs);
  const Tree end = sandbox_.image();
  const Tree result = sandbox_.user_files();
  for (const Tree& image : fs->crash_images()) {
    sandbox_.restore(image);
    EXPECT_TRUE(is_exactly(user_files_in(sandbox_.user_files()), user_files_in(result)))
        << "after the command had ended";
    images.insert(image);
  }
  sandbox_.restore(end);
  return images;
}

Tree MovingProject::all_but_state() const {
  Tree tree = sandbox_.image();
  std::erase_if(tree, [](const auto& item) {
    return (item.first + "/").find("/.paths_align/") != std::string::npos;
  });
  return tree;
}

testing::AssertionResult MovingProject::are_files_whole() const {
  const auto contents = [this](const Tree& tree) {
    std::multiset<std::string> found;
    for (auto [path, item] : user_files_in(tree)) {
      if (item == after_.at("home/.claude.json")) item = before_.at("home/.claude.json");
      if (const auto at = item.content.find(new_); at != std::string::npos)
        item.content.replace(at, new_.size(), old_);
      if (item.content.ends_with(kEarlierNotes)) item.content = kEarlierNotes;  // joined or not
      found.insert(item.content);
    }
    return found;
  };
  const std::multiset<std::string> found = contents(sandbox_.user_files());
  if (found == contents(files(false))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(found);
}

testing::AssertionResult MovingProject::finishes(const Command& command) const {
  if (auto ok = is_ok(run(command)); !ok) return ok;
  if (auto exact = is_exactly(all_but_state(), after_); !exact) return exact;
  const Report start =
      run::align(*disks(), {.root = new_, .dry_run = true, .jobs = 1, .all = true});
  if (start.ok() && start.warnings.empty() && start.files.empty())
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the next start says " << to_json(start);
}

testing::AssertionResult MovingProject::is_undone_in_one_step() const {
  if (auto ok = is_ok(run(undo_)); !ok) return ok << " in the undo";
  return is_exactly(all_but_state(), before_) << " after the undo";
}

}  // namespace paths_align::test
