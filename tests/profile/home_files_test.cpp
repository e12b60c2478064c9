#include "profile/home/home_files.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "os/scratch_test.h"
#include "support/files.h"
#include "throwaway_user.h"

namespace paths_align::profile {
namespace {

class HomeOfEachSystem : public os::ScratchTest {
 protected:
  using Names = std::set<std::string>;

  void put_all(const Names& names) {
    for (const std::string& name : names) {
      std::filesystem::create_directories(parent_of(at(name)));
      put(name, "");
    }
  }

  Names found_on(std::string_view system) {
    const test::ThrowawayUser user(folder_, at("state"));
    Names names;
    for (const HomeFiles::File& file : find_home_files(fs_, {.system = system}).files)
      names.insert(file.path.substr(folder_.size() + 1));
    return names;
  }
};

TEST_F(HomeOfEachSystem, HasItsOwnPlaces) {
  const Names everywhere{".config/a/b", ".toolrc", "bin/a"};
  Names macos{"Library/Application Support/a/b", "Library/LaunchAgents/a.plist"};
  Names windows{"AppData/Local/a/b", "AppData/Roaming/a/b", "Documents/PowerShell/profile.ps1"};
  for (const Names& names : {everywhere, macos, windows}) put_all(names);
  macos.insert(everywhere.begin(), everywhere.end());
  windows.insert(everywhere.begin(), everywhere.end());
  put_all({"Library/Caches/a", "AppData/Local/Temp/a", "AppData/Local/Google/Chrome/a"});
  EXPECT_EQ(found_on("linux"), everywhere);
  EXPECT_EQ(found_on("macos"), macos);
  EXPECT_EQ(found_on("windows"), windows);
}

TEST_F(HomeOfEachSystem, OnMacosNoGuardedFolderIsEnteredEvenThroughALink) {
  put_all({"Documents/zshrc", "Documents/vim/vimrc", "Downloads/pyvenv.cfg",
           "Library/Mobile Documents/a", "Library/Application Support/AddressBook/a",
           "Library/Application Support/com.apple.TCC/a"});
  std::filesystem::create_symlink("Documents/zshrc", at(".zshrc"));
  std::filesystem::create_symlink(at("Documents/vim"), at(".vim"));
  std::filesystem::create_symlink("Library/Mobile Documents", at("bin"));
  EXPECT_EQ(found_on("macos"), (Names{".vim", ".zshrc", "bin"}));
  EXPECT_TRUE(found_on("linux").contains("Documents/vim/vimrc"));
}

}  // namespace
}  // namespace paths_align::profile
