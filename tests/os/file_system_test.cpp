// The promises of os/file_system.h and os/process.h, which every back end must keep.
#include <fcntl.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>

#include "os/scratch_test.h"

namespace paths_align::os {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000;

class FileSystemTest : public ScratchTest {
 protected:
  std::string put_read_only(const std::string& name) {
    std::string path = put(name, "old");
    std::filesystem::permissions(path, std::filesystem::perms::owner_read);
    return path;
  }

  bool link(const std::string& name, const std::string& target) {
    const Status model = fs_.status(folder_);
    return !failure_of([&] { fs_.create_link(at(name), target, model); });
  }
};

TEST_F(FileSystemTest, AMissingPathIsNoError) {
  put("file", "");
  for (const char* name : {"absent", "absent/below", "file/below", "a?b|c"}) {
    EXPECT_EQ(fs_.status(at(name)).type, FileType::missing) << name;
    EXPECT_EQ(fs_.target_status(at(name)).type, FileType::missing) << name;
    EXPECT_EQ(fs_.real_path(at(name)), std::nullopt) << name;
    EXPECT_EQ(failure_of([&] { fs_.open(at(name)); }), Cause::missing) << name;
    EXPECT_EQ(failure_of([&] { fs_.list(at(name)); }), Cause::missing) << name;
  }
  EXPECT_EQ(failure_of([&] { fs_.remove(at("absent")); }), std::nullopt);
  EXPECT_EQ(failure_of([&] { fs_.check_writable(at("absent")); }), Cause::missing);
}

TEST_F(FileSystemTest, StatusDescribesAFile) {
  const Status one = fs_.status(put("one", "12345"));
  const Status two = fs_.status(put("two", ""));
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  EXPECT_EQ(one.type, FileType::file);
  EXPECT_EQ(one.size, 5U);
  EXPECT_EQ(one.device, two.device);
  EXPECT_NE(one.id, two.id);
  EXPECT_LT(std::abs(one.modified - std::chrono::nanoseconds(now).count()), 60 * kSecond);
  EXPECT_LT(std::abs(one.changed - one.modified), 60 * kSecond);
  EXPECT_EQ(fs_.open(at("one"))->status(), one);
}

TEST_F(FileSystemTest, ListsNamesInAnyScript) {
  put("项目 😀.json", "");
  fs_.create_directory(at("é"));
  std::map<std::string, FileType> found;
  for (const DirectoryEntry& entry : fs_.list(folder_)) found[entry.name] = entry.type;
  EXPECT_EQ(found, (decltype(found){{"项目 😀.json", FileType::file}, {"é", FileType::directory}}));
  EXPECT_TRUE(fs_.list(at("é")).empty());
}

TEST_F(FileSystemTest, HandlesPathsOfHundredsOfCharacters) {
  std::string name(100, 'a');
  for (int depth = 0; depth < 5; ++depth, name += "/" + std::string(100, 'b')) {
    ASSERT_TRUE(fs_.create_directory(at(name)));
  }
  fs_.rename(put("staged", "new"), put(name, "old"));
  EXPECT_EQ(content(at(name)), "new");
  EXPECT_EQ(fs_.real_path(at(name)).value_or("").size(), at(name).size());
}

TEST_F(FileSystemTest, ReadsAtAnyOffset) {
  const auto file = fs_.open(put("file", "0123456789"));
  std::array<char, 4> buffer{};
  EXPECT_EQ(std::string(buffer.data(), file->read(8, buffer.data(), 4)), "89");
  EXPECT_EQ(std::string(buffer.data(), file->read(1, buffer.data(), 4)), "1234");
  EXPECT_EQ(file->read(10, buffer.data(), 4), 0U);
  EXPECT_EQ(file->read(std::uint64_t{1} << 32, buffer.data(), 4), 0U);
}

TEST_F(FileSystemTest, OpensOnlyRegularFiles) {
  EXPECT_NE(failure_of([&] { fs_.open(folder_); }), std::nullopt);
}

TEST_F(FileSystemTest, AReaderKeepsNoWriterOut) {
  const auto reader = fs_.open(put("file", "a"));
  std::ofstream(at("file"), std::ios::app) << "b";
  EXPECT_EQ(content(at("file")), "ab");
}

TEST_F(FileSystemTest, AFileOpenForWritingIsBusy) {
#if defined(__APPLE__)
  GTEST_SKIP() << "macOS does not tell";
#endif
  std::ofstream writer(put("file", "a"), std::ios::app);
  EXPECT_EQ(failure_of([&] { fs_.open_unshared(at("file")); }), Cause::busy);
  EXPECT_EQ(content(at("file")), "a");
  writer.close();
  EXPECT_FALSE(fs_.open_unshared(at("file"))->has_waiting_writer());
}

TEST_F(FileSystemTest, CreatesNothingOverWhatExists) {
  put("file", "old");
  EXPECT_NE(failure_of([&] { fs_.create(at("file"), true); }), std::nullopt);
  EXPECT_FALSE(fs_.create_directory(at("file")));
  EXPECT_FALSE(fs_.create_directory(folder_));
  EXPECT_EQ(content(at("file")), "old");
}

TEST_F(FileSystemTest, AnImitationHasTheModeAndTheGivenTime) {
  const Status original = fs_.status(put_read_only("file"));
  ASSERT_TRUE(fs_.may_assign(original.owner, original.group));
  const Status copy = fs_.status(put_like(at("file"), 2 * kSecond));
  EXPECT_NE(copy.mode, fs_.status(put("plain", "")).mode);
  EXPECT_EQ(copy.mode, original.mode);
  EXPECT_EQ(copy.owner, original.owner);
  EXPECT_EQ(copy.modified, original.modified + 2 * kSecond);
}

TEST_F(FileSystemTest, RenameReplacesEvenAReadOnlyFile) {
  const Status staged = fs_.status(put_like(put_read_only("file")));
  fs_.flush({at("staged")}, {folder_});
  fs_.rename(at("staged"), at("file"));
  EXPECT_EQ(content(at("file")), "new");
  EXPECT_EQ(fs_.status(at("file")).mode, staged.mode);
  EXPECT_EQ(fs_.status(at("file")).modified, staged.modified);
  EXPECT_EQ(fs_.status(at("staged")).type, FileType::missing);
}

TEST_F(FileSystemTest, AFailedRenameLeavesTheTarget) {
  const Status before = fs_.status(put_read_only("file"));
  EXPECT_EQ(failure_of([&] { fs_.rename(at("absent"), at("file")); }), Cause::missing);
  EXPECT_EQ(content(at("file")), "old");
  EXPECT_EQ(fs_.status(at("file")).mode, before.mode);
}

TEST_F(FileSystemTest, AHardLinkKeepsTheOriginalThroughARename) {
  ASSERT_TRUE(fs_.hard_link(put("file", "old"), at("kept")));
  EXPECT_EQ(fs_.status(at("kept")).id, fs_.status(at("file")).id);
  fs_.rename(put("staged", "new"), at("file"));
  EXPECT_EQ(content(at("kept")), "old");
  EXPECT_EQ(content(at("file")), "new");
}

TEST_F(FileSystemTest, ExchangeSwapsBothNamesOrNeither) {
  const auto failure = failure_of([&] { fs_.exchange(put("a", "A"), put("b", "B")); });
  EXPECT_EQ(failure.value_or(Cause::unsupported), Cause::unsupported);
  EXPECT_EQ(content(at("a")) + content(at("b")), failure ? "AB" : "BA");
#if defined(RENAME_EXCHANGE)
  // The C library's own call says whether this file system can do it.
  const bool is_possible =
      ::renameat2(AT_FDCWD, at("a").c_str(), AT_FDCWD, at("b").c_str(), RENAME_EXCHANGE) == 0;
  EXPECT_EQ(!failure, is_possible);
#endif
}

TEST_F(FileSystemTest, RenameUnlessTakenReplacesNothing) {
  ASSERT_TRUE(fs_.create_plain_directory(at("folder")));
  ASSERT_TRUE(fs_.create_plain_directory(at("empty")));
  EXPECT_FALSE(fs_.rename_unless_taken(put("folder/a", "A"), put("b", "B")));
  EXPECT_FALSE(fs_.rename_unless_taken(at("folder"), at("empty")));
  EXPECT_TRUE(fs_.rename_unless_taken(at("folder"), at("free")));
  fs_.append_to(at("b"), "+");
  EXPECT_EQ(content(at("free/a")) + content(at("b")), "AB+");
}

TEST_F(FileSystemTest, RemoveLeavesOtherHardLinksAsTheyAre) {
  ASSERT_TRUE(fs_.hard_link(put("file", "old"), at("other")));
  std::filesystem::permissions(at("file"), std::filesystem::perms::owner_read);
  const Status before = fs_.status(at("other"));
  fs_.remove(at("file"));
  EXPECT_EQ(fs_.status(at("file")).type, FileType::missing);
  EXPECT_EQ(fs_.status(at("other")).mode, before.mode);
  EXPECT_EQ(content(at("other")), "old");
}

TEST_F(FileSystemTest, RemovesADirectoryOnlyIfItIsEmpty) {
  fs_.create_directory(at("folder"));
  put("folder/file", "old");
  EXPECT_NE(failure_of([&] { fs_.remove(at("folder")); }), std::nullopt);
  fs_.remove(at("folder/file"));
  fs_.remove(at("folder"));
  EXPECT_TRUE(fs_.list(folder_).empty());
}

TEST_F(FileSystemTest, FlushesManyFilesOrNone) {
  std::vector<std::string> files(100);
  for (std::size_t index = 0; index < files.size(); ++index) {
    files[index] = put(std::to_string(index), "x");
  }
  EXPECT_EQ(failure_of([&] { fs_.flush(files, {folder_}); }), std::nullopt);
  EXPECT_EQ(failure_of([&] { fs_.flush({put_like(put_read_only("file"))}, {}); }), std::nullopt);
  EXPECT_EQ(failure_of([&] { fs_.flush({}, {}); }), std::nullopt);
  EXPECT_EQ(failure_of([&] { fs_.flush({}, {at("absent")}); }), Cause::missing);
}

TEST_F(FileSystemTest, TheLockHasOneHolder) {
  auto first = fs_.try_lock(at("lock"));
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(fs_.try_lock(at("lock")), nullptr);
  first.reset();
  EXPECT_NE(fs_.try_lock(at("lock")), nullptr);
}

TEST_F(FileSystemTest, FollowsLinksOnlyWhereItSaysSo) {
  fs_.create_directory(at("folder"));
  put("folder/file", "old");
  if (!link("link", "folder")) GTEST_SKIP() << "this system makes no symbolic links";
  EXPECT_EQ(fs_.status(at("link")).type, FileType::link);
  EXPECT_EQ(fs_.read_link(at("link")), "folder");
  EXPECT_EQ(fs_.target_status(at("link")).id, fs_.status(at("folder")).id);
  EXPECT_EQ(fs_.real_path(at("link/file")), fs_.real_path(at("folder/file")));
  EXPECT_NE(failure_of([&] { fs_.open(at("link")); }), std::nullopt);
  fs_.remove(at("link"));
  EXPECT_EQ(content(at("folder/file")), "old");
}

TEST_F(FileSystemTest, ALoopOfLinksLeadsNowhere) {
  if (!link("a", "b") || !link("b", "a")) GTEST_SKIP() << "this system makes no symbolic links";
  EXPECT_EQ(fs_.target_status(at("a")).type, FileType::missing);
  EXPECT_EQ(fs_.real_path(at("a")), std::nullopt);
}

TEST(Process, ResolvesPathsAgainstTheCurrentDirectory) {
  const std::string here = current_directory();
  EXPECT_EQ(absolute_path("."), here);
  EXPECT_EQ(absolute_path("a/./b/../项目/"), here + (is_windows() ? "\\a\\项目" : "/a/项目"));
}

TEST(Process, TellsAnUnsetVariableFromASetOne) {
  EXPECT_EQ(environment("PATHS_ALIGN_NEVER_SET"), std::nullopt);
  EXPECT_NE(environment("PATH").value_or(""), "");
}

}  // namespace
}  // namespace paths_align::os
