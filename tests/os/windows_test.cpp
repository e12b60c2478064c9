// What only the Windows back end has to get right.
#include "os/scratch_test.h"
#include "os/windows_api.h"
#include "os/windows_file.h"

#include <sddl.h>
#include <shellapi.h>

#include <algorithm>
#include <future>

namespace paths_align::os::windows {
namespace {

class WindowsTest : public ScratchTest {
 protected:
  // As most programs open a file: nobody may rename or delete it meanwhile.
  static Handle hold(const std::string& path, DWORD access) {
    return open_handle(extended_path(path), access, 0, FILE_SHARE_READ | FILE_SHARE_WRITE);
  }

  static std::future<void> release_soon(Handle handle) {
    return std::async(std::launch::async, [held = std::move(handle)]() mutable {
      Sleep(200);
      CloseHandle(held.release());
    });
  }

  static std::string access_list(const std::string& path) {
    std::vector<char> descriptor(4096);
    DWORD size = 0;
    wchar_t* text = nullptr;
    EXPECT_TRUE(GetFileSecurityW(extended_path(path).c_str(), DACL_SECURITY_INFORMATION,
                                 descriptor.data(), static_cast<DWORD>(descriptor.size()), &size));
    EXPECT_TRUE(ConvertSecurityDescriptorToStringSecurityDescriptorW(
        descriptor.data(), SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &text, nullptr));
    std::string result = text != nullptr ? narrow(text) : "";
    LocalFree(text);
    return result;
  }

  static void let_everyone_in(const std::string& path) {
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    ASSERT_TRUE(ConvertStringSecurityDescriptorToSecurityDescriptorW(
        widen(access_list(path) + "(A;;FA;;;WD)").c_str(), SDDL_REVISION_1, &descriptor, nullptr));
    EXPECT_TRUE(
        SetFileSecurityW(extended_path(path).c_str(), DACL_SECURITY_INFORMATION, descriptor));
    LocalFree(descriptor);
  }
};

TEST(WindowsText, SurvivesTheRoundTrip) {
  EXPECT_EQ(widen("aé项😀"), L"a\u00e9\u9879\xD83D\xDE00");
  EXPECT_EQ(narrow(L"a\u00e9\u9879\xD83D\xDE00"), "aé项😀");
  const std::wstring halves{0xDE00, L'x', 0xD83D};
  EXPECT_EQ(widen(narrow(halves)), halves);
  EXPECT_EQ(widen("a\xFF\xE9"), L"a\uFFFD\uFFFD");
}

TEST(WindowsPath, TakesTheExtendedForm) {
  for (const auto& [path, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"(D:\a/b)", R"(\\?\D:\a\b)"},
           {R"(D:\/a//./b/../c.\)", R"(\\?\D:\a\c.)"},
           {R"(D:)", R"(\\?\D:\)"},
           {R"(D:\..\..)", R"(\\?\D:\)"},
           {R"(\\?\D:\a/b)", R"(\\?\D:\a\b)"},
           {R"(//host/share/a)", R"(\\?\UNC\host\share\a)"},
           {R"(\\host\share\..)", R"(\\?\UNC\host\share\)"},
           {R"(\\?\unc\host\share\a)", R"(\\?\UNC\host\share\a)"},
           {R"(\??\Volume{1}\a)", R"(\\?\Volume{1}\a)"}}) {
    EXPECT_EQ(narrow(extended_path(path)), expected);
  }
}

TEST(WindowsPath, IsShownAsUsersWriteIt) {
  EXPECT_EQ(absolute_path(R"(\\?\D:\a\)"), R"(D:\a)");
  EXPECT_EQ(absolute_path("D:/"), R"(D:\)");
  EXPECT_EQ(narrow(plain_path(LR"(\\?\UNC\host\share\a)")), R"(\\host\share\a)");
}

TEST_F(WindowsTest, TheScratchFolderIsOnALocalDrive) {
  EXPECT_EQ(std::ranges::count(local_drives(), folder_.substr(0, 3)), 1);
  EXPECT_EQ(fs_.status(folder_.substr(0, 3)).type, FileType::directory);
}

TEST_F(WindowsTest, RenameWaitsForAScannerToLetGo) {
  const auto scanner = release_soon(hold(put("file", "old"), GENERIC_READ));
  fs_.rename(put("staged", "new"), at("file"));
  EXPECT_EQ(content(at("file")), "new");
}

TEST_F(WindowsTest, OpenUnsharedWaitsForAWriterAndThenKeepsWritersOut) {
  const auto writer = release_soon(hold(put("file", "old"), GENERIC_WRITE));
  const auto file = fs_.open_unshared(at("file"));
  EXPECT_EQ(hold(at("file"), GENERIC_WRITE).error(), DWORD{ERROR_SHARING_VIOLATION});
}

TEST_F(WindowsTest, RenameGivesUpOnAFileThatStaysOpen) {
  const Handle holder = hold(put("file", "old"), GENERIC_READ);
  const ULONGLONG start = GetTickCount64();
  EXPECT_EQ(failure_of([&] { fs_.rename(put("staged", "new"), at("file")); }), Cause::busy);
  EXPECT_GT(GetTickCount64() - start, 1500U);
  EXPECT_EQ(content(at("file")) + content(at("staged")), "oldnew");
}

TEST_F(WindowsTest, AReplacementKeepsTheAccessList) {
  const std::string inherited = access_list(put("file", "old"));
  let_everyone_in(at("file"));
  const std::string edited = access_list(at("file"));
  ASSERT_NE(edited, inherited);
  fs_.rename(put_like(at("file")), at("file"));
  EXPECT_EQ(access_list(at("file")), edited);
}

TEST_F(WindowsTest, ANewDirectoryHasTheAccessListOfAnyOther) {
  let_everyone_in(folder_);
  fs_.create_directory(at("state"));
  ASSERT_TRUE(CreateDirectoryW(extended_path(at("plain")).c_str(), nullptr));
  EXPECT_EQ(access_list(at("state")), access_list(at("plain")));
}

TEST_F(WindowsTest, ACopyIsNoMoreReadableThanItsOriginal) {
  const auto copy_of = [&](const std::string& original, const std::string& name) {
    const auto copy = fs_.create(at(name), false);
    let_everyone_in(at(name));  // as if inherited from a shared folder
    copy->keep_as_private_as(original);
    copy->close();
    return access_list(at(name));
  };
  put("secret", "old");
  let_everyone_in(put("public", "old"));
  EXPECT_EQ(copy_of(at("public"), "first"), access_list(at("public")));
  EXPECT_EQ(copy_of(at("secret"), "second").find(";WD)"), std::string::npos);
}

TEST_F(WindowsTest, NobodyCanReadANewFileWhileItIsWritten) {
  const auto file = fs_.create(at("staged"), false);
  EXPECT_EQ(open_handle(extended_path(at("staged")), GENERIC_READ, 0).error(),
            DWORD{ERROR_SHARING_VIOLATION});
}

TEST_F(WindowsTest, AReplacementKeepsNamedStreams) {
  put("file", "old");
  if (failure_of([&] { put("file:Zone.Identifier", "mark"); }) || fs_.list(folder_).size() != 1) {
    GTEST_SKIP() << "this file system has no named streams";
  }
  fs_.rename(put_like(at("file")), at("file"));
  EXPECT_EQ(content(at("file:Zone.Identifier")), "mark");
}

TEST_F(WindowsTest, AJunctionIsALink) {
  fs_.create_directory(at("folder"));
  put("folder/file", "old");
  if (failure_of([&] { fs_.create_link(at("link"), at("folder"), {.mode = kJunction}); })) {
    GTEST_SKIP() << "this system makes no junctions";
  }
  EXPECT_EQ(fs_.status(at("link")).type, FileType::link);
  EXPECT_NE(fs_.status(at("link")).mode & kJunction, 0U);
  EXPECT_EQ(fs_.read_link(at("link")), folder_ + "\\folder");
  EXPECT_EQ(content(at("link/file")), "old");
  fs_.remove(at("link"));
  EXPECT_EQ(content(at("folder/file")), "old");
}

TEST(WindowsLink, OnlyAReparsePointThatNamesAnotherPlaceIsOne) {
  constexpr DWORD kFolder = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
  constexpr DWORD kCloud = 0x9000001A;
  EXPECT_EQ(type_of(kFolder, IO_REPARSE_TAG_MOUNT_POINT), FileType::link);
  EXPECT_EQ(type_of(FILE_ATTRIBUTE_REPARSE_POINT, IO_REPARSE_TAG_SYMLINK), FileType::link);
  EXPECT_EQ(type_of(kFolder, kCloud), FileType::directory);
  EXPECT_EQ(type_of(FILE_ATTRIBUTE_REPARSE_POINT, IO_REPARSE_TAG_DEDUP), FileType::file);
}

TEST_F(WindowsTest, QuotedArgumentsSplitBackUnchanged) {
  const std::vector<std::string> command{put("my tool.exe", ""), "",   "a b",    R"(D:\a b\)",
                                         R"(say \"hi\\")",       "\t", "%PATH%", "项目"};
  int count = 0;
  wchar_t** words = CommandLineToArgvW(prepare_command(command).command_line.c_str(), &count);
  ASSERT_EQ(static_cast<std::size_t>(count), command.size());
  for (int index = 1; index < count; ++index) EXPECT_EQ(narrow(words[index]), command[index]);
  LocalFree(static_cast<void*>(words));
}

TEST_F(WindowsTest, ABatchFileRunsThroughTheSystemInterpreter) {
  put("npm", "#!/bin/sh");
  put("npm.cmd", "");
  const Invocation invocation = prepare_command({at("npm"), "a&b", "%X%"});
  EXPECT_TRUE(invocation.program.ends_with(L"32\\cmd.exe"));
  EXPECT_NE(invocation.command_line.find(L"npm.cmd"), std::wstring::npos);
  EXPECT_TRUE(invocation.command_line.ends_with(LR"( "a&b" "%%cd:~,%X%%cd:~,%"")"));
  EXPECT_EQ(failure_of([&] { prepare_command({at("npm"), "a\nb"}); }), Cause::unsupported);
  EXPECT_EQ(failure_of([&] { prepare_command({at("absent")}); }), Cause::missing);
}

}  // namespace
}  // namespace paths_align::os::windows
