// The rules of Windows and macOS, on a disk that is made to behave as theirs do.
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>

#include "entry_points.h"
#include "match/ascii.h"
#include "match/path.h"
#include "os/scratch_test.h"
#include "support/files.h"
#include "throwaway_user.h"
#include "unreliable_file_system.h"

namespace paths_align::test {
namespace {

class OtherSystem final : public UnreliableFileSystem {
 public:
  os::System rules = os::kLinux;
  bool forgives_spelling = false;  // letter case and Unicode form, when a name is looked up
  bool is_in_no_group = false;
  std::vector<os::Process> running;
  std::function<bool(const std::string&)> is_in_cloud = [](const std::string&) { return false; };
  std::vector<std::string> downloaded;
  std::vector<std::string> listed;

  os::System system() const override { return rules; }
  std::vector<os::Process> processes(std::uint32_t only) override {
    std::vector<os::Process> found = running;
    std::erase_if(found, [&](const os::Process& one) { return only != 0 && one.id != only; });
    return found;
  }
  bool may_assign(std::uint32_t /*owner*/, std::optional<std::uint32_t> group) override {
    return !(is_in_no_group && group);
  }
  os::Status status(const std::string& path) override {
    os::Status status = UnreliableFileSystem::status(looked_up(path));
    status.is_placeholder = status.type == os::FileType::file && is_in_cloud(path);
    return status;
  }
  std::vector<os::DirectoryEntry> list(const std::string& path) override {
    listed.push_back(path);
    std::vector<os::DirectoryEntry> entries = UnreliableFileSystem::list(path);
    for (os::DirectoryEntry& entry : entries)
      entry.is_placeholder = status(join(path, entry.name)).is_placeholder;
    return entries;
  }
  std::unique_ptr<os::File> open(const std::string& path) override {
    if (status(path).is_placeholder) downloaded.push_back(path);
    return UnreliableFileSystem::open(path);
  }

 private:
  std::string looked_up(const std::string& path) {
    const std::string folder(parent_of(path));
    if (!forgives_spelling || std::filesystem::exists(path) || !std::filesystem::exists(folder))
      return path;
    for (const os::DirectoryEntry& entry : UnreliableFileSystem::list(folder)) {
      if (match::same_name(entry.name, name_of(path), true)) return join(folder, entry.name);
    }
    return path;
  }
};

class OnAnotherSystem : public os::ScratchTest {
 protected:
  OnAnotherSystem() { write("code/shop/notes.txt", old_ + "/src\n"); }

  void write(const std::string& name, const std::string& text) {
    std::filesystem::create_directories(parent_of(at(name)));
    write_file(fs_, at(name), text);
  }
  void write_session() {
    write(".claude/projects/" + claude_slug(old_) + "/1.jsonl", R"({"cwd":")" + old_ + "\"}\n");
  }
  Report move(const Options& options = {.move = true}) {
    return all::migrate(disk_, old_, new_, options);
  }
  static std::string problems_of(const Report& report) {
    std::string text;
    for (const Report::Problem& one : report.problems) text += one.kind + ": " + one.message;
    return text;
  }

  const ThrowawayUser user_{folder_, at("state")};
  OtherSystem disk_;
  std::string old_ = at("code/shop");
  std::string new_ = at("code/store");
};

TEST_F(OnAnotherSystem, BothPathsAreTakenAsTheDiskSpellsThem) {
  disk_.forgives_spelling = true;
  write_session();
  EXPECT_EQ(problems_of(all::migrate(disk_, at("Code/SHOP"), at("CODE/store"), {.move = true})),
            "");
  EXPECT_EQ(content(new_ + "/notes.txt"), new_ + "/src\n");
  EXPECT_TRUE(std::filesystem::exists(at(".claude/projects/" + claude_slug(new_))));
}

TEST_F(OnAnotherSystem, AChangeOfCaseAloneIsStillAMove) {
  disk_.forgives_spelling = true;
  new_ = at("code/Shop");
  std::filesystem::rename(old_, new_);
  EXPECT_EQ(problems_of(move({})), "");
  EXPECT_EQ(content(new_ + "/notes.txt"), new_ + "/src\n");
}

TEST_F(OnAnotherSystem, OnMacosAgentsGetTheFormAndCaseThatTheyLookFor) {
  disk_.rules = os::kMacos;
  disk_.forgives_spelling = true;
  const std::string composed = at("code/Caf\u00e9");
  new_ = at("code/Cafe\u0301");  // as Finder makes it
  write_session();
  write(".claude.json", R"({"projects":{")" + old_ + R"(":{"hasTrustDialogAccepted":true}}})");
  write(".gemini/trustedFolders.json", R"({")" + match::lowered(old_) + R"(":"DO_NOT_TRUST"})");
  std::filesystem::rename(old_, new_);

  EXPECT_EQ(problems_of(all::migrate(disk_, old_, composed)), "");
  EXPECT_EQ(content(new_ + "/notes.txt"), new_ + "/src\n");
  EXPECT_TRUE(std::filesystem::exists(at(".claude/projects/" + claude_slug(at("code/Caf_")))));
  EXPECT_EQ(content(at(".claude.json")).find("Cafe"), std::string::npos);
  EXPECT_EQ(content(at(".claude.json")).find("shop"), std::string::npos);
  EXPECT_NE(content(at(".gemini/trustedFolders.json")).find("/code/cafe"), std::string::npos);
}

TEST_F(OnAnotherSystem, OnMacosEachFolderHandsDownItsGroup) {
  disk_.is_in_no_group = true;
  EXPECT_NE(problems_of(move()).find("another user or group"), std::string::npos);
  disk_.rules = os::kMacos;
  EXPECT_EQ(problems_of(move()), "");
}

TEST_F(OnAnotherSystem, OnMacosNoSearchEntersAGuardedFolder) {
  disk_.rules = os::kMacos;
  write("Documents/till/package.json", "{}");
  write("Desktop/a/b", "");
  new_ = at("store");  // so that these are its neighbours
  EXPECT_EQ(problems_of(move()), "");
  EXPECT_GT(std::ranges::count(disk_.listed, folder_), 0);
  for (const char* guarded : {"Documents", "Desktop"})
    EXPECT_EQ(std::ranges::count(disk_.listed, at(guarded)), 0) << guarded;
}

TEST_F(OnAnotherSystem, OnWindowsAFolderInUseIsRefusedEvenInAPreview) {
  disk_.rules = os::kWindows;
  const os::Process this_one{.id = 1, .is_this_one = true, .program = "/a", .folder = old_};
  for (const auto& [process, words] : std::vector<std::pair<os::Process, std::string>>{
           {{.id = 7, .program = "/cmd.exe", .folder = old_ + "/src"},
            "cmd.exe (process 7) works there"},
           {{.id = 8, .is_this_one = true, .program = old_ + "/.venv/a.exe"},
            "a.exe (process 8) runs from there, so use a copy"}}) {
    disk_.running = {this_one, process};
    for (const bool is_preview : {true, false}) {
      const std::string said = problems_of(move({.dry_run = is_preview, .move = true}));
      EXPECT_TRUE(said.starts_with("busy") && said.find(words) != std::string::npos) << said;
    }
  }
  EXPECT_EQ(content(old_ + "/notes.txt"), old_ + "/src\n");

  disk_.running = {this_one, {.id = 9, .folder = old_ + "-api"}};
  EXPECT_EQ(problems_of(move()), "");
  disk_.running = {{.id = 9, .folder = new_}};
  EXPECT_TRUE(problems_of(all::undo(disk_)).starts_with("busy"));
  EXPECT_EQ(content(new_ + "/notes.txt"), new_ + "/src\n");
}

TEST_F(OnAnotherSystem, AProcessThatBeganLaterHasOnlyTheIdOfACrashedAgent) {
  write_session();
  write(".claude/sessions/7.json", R"({"pid":7,"procStart":"Mon 1","cwd":")" + old_ + "\"}");
  constexpr std::int64_t kMinute = 60'000'000'000;
  const std::int64_t written = fs_.status(at(".claude/sessions/7.json")).modified;
  disk_.running = {{.id = 7, .started = written - kMinute}};
  EXPECT_TRUE(problems_of(move()).starts_with("busy"));
  disk_.running = {{.id = 7, .started = written + kMinute}};
  EXPECT_EQ(problems_of(move()), "");
}

TEST_F(OnAnotherSystem, AnAgentIsKnownByItsCommandAndFolder) {
  write(".gemini/trustedFolders.json", R"({")" + old_ + R"(":"TRUST_FOLDER"})");
  const std::vector<std::string> words{"node.exe", "--no-warnings", "/npm/gemini.js"};
  disk_.running = {{.id = 7, .arguments = words, .folder = old_}};
  EXPECT_NE(problems_of(move()).find("Gemini CLI is running"), std::string::npos);
  disk_.running[0].folder = at("code");
  EXPECT_EQ(problems_of(move()), "");
}

TEST_F(OnAnotherSystem, NoPlaceholderIsOpenedButThoseThatAWorkspaceSelects) {
  const std::vector<std::string> in_cloud{
      "code/shop/a.txt",       "code/shop/SHA256SUMS",  "code/shop/a.db",
      "code/shop/Cargo.toml",  "code/shop/.git/config", "code/shop/.git/hooks/pre-commit",
      "code/shop/compose.yml", ".config/tool/rc",       ".bashrc"};
  for (const std::string& name : in_cloud) write(name, old_ + "\n");
  for (const char* name : {"code/shop/.git/index", "code/shop/a.db-wal", "code/till/package.json"})
    write(name, old_ + "\n");
  const std::string selected = "/workspace/agents/a/dialogues/1/plan.json";
  write("code/shop" + selected, "[\"" + old_ + "\"]");
  std::filesystem::rename(old_, new_);
  disk_.is_in_cloud = [&](const std::string& path) {
    return !path.ends_with("notes.txt") && path.find("paths_align") == path.rfind("paths_align");
  };

  EXPECT_TRUE(problems_of(move({.check = true})).starts_with("placeholder"));
  const Report report = move({});
  EXPECT_EQ(problems_of(report), "");
  EXPECT_EQ(report.not_searched.placeholders, in_cloud.size());
  ASSERT_EQ(report.warnings.size(), 1U);
  EXPECT_EQ(content(new_ + "/notes.txt"), new_ + "/src\n");
  EXPECT_EQ(content(new_ + selected), "[\"" + new_ + "\"]");
  std::erase(disk_.downloaded, new_ + selected);
  EXPECT_EQ(disk_.downloaded, std::vector<std::string>());
}

}  // namespace
}  // namespace paths_align::test
