#include <array>

#include "os/file_system.h"
#include "os/windows_api.h"
#include "os/windows_file.h"

namespace paths_align::os {
namespace {

using namespace windows;

Status examine(const std::string& path, DWORD flags) {
  const Handle handle = open_handle(extended_path(path), FILE_READ_ATTRIBUTES, flags);
  if (handle) return status_of(handle.get(), path);
  if (cause_of(handle.error()) == Cause::missing) return {};
  // A link or socket of WSL's, which Windows cannot follow.
  if (handle.error() == ERROR_CANT_ACCESS_FILE) return {.type = FileType::other};
  fail("examine", path, handle.error());
}

// Some file systems have no way to flush a directory, and need none.
void flush_directory(const std::string& path, bool empty_drive_cache) {
  const Handle handle = open_handle(extended_path(path), FILE_ADD_FILE, 0);
  DWORD error = handle.error();
  if (handle) {
    error =
        empty_drive_cache ? error_unless(FlushFileBuffers(handle.get())) : write_back(handle.get());
  }
  const bool is_refused = handle && error == ERROR_ACCESS_DENIED;  // as shares answer
  if (error != ERROR_SUCCESS && !is_refused && cause_of(error) != Cause::unsupported) {
    fail("flush", path, error);
  }
}

// FAT does nothing when asked to flush a folder, but for its top one it flushes the whole volume.
std::optional<std::string> top_of_fat_volume(const std::string& path) {
  const std::wstring name = extended_path(path);
  std::vector<wchar_t> top(name.size() + MAX_PATH);
  std::array<wchar_t, MAX_PATH + 1> file_system{};
  const bool is_fat =
      GetVolumePathNameW(name.c_str(), top.data(), static_cast<DWORD>(top.size())) &&
      GetVolumeInformationW(top.data(), nullptr, 0, nullptr, nullptr, nullptr, file_system.data(),
                            static_cast<DWORD>(file_system.size())) &&
      std::wstring_view(file_system.data()).find(L"FAT") != std::wstring_view::npos;
  return is_fat ? std::optional(narrow(top.data())) : std::nullopt;
}

// False if the file is read-only, or held by a scanner.
bool flush_drive_through(const std::string& file) {
  const Handle handle = open_handle(extended_path(file), GENERIC_WRITE, kNoFollow);
  const Cause cause = cause_of(handle.error());
  if (cause == Cause::denied || cause == Cause::busy) return false;
  if (!handle) fail("flush", file, handle.error());
  if (!FlushFileBuffers(handle.get())) fail("flush", file);
  return true;
}

// A process holds its own working folder. If that is at or below `folder`, it leaves for as long as
// this lives.
class StepOutside {
 public:
  explicit StepOutside(const std::string& folder) : folder_(plain_path(extended_path(folder))) {
    const std::wstring here =
        plain_path(extended_path(narrow(read_text(
            [](wchar_t* buffer, DWORD size) { return GetCurrentDirectoryW(size, buffer); })))) +
        L'\\';
    const std::wstring start = folder_ + L'\\';
    const auto size = static_cast<int>(start.size());
    if (here.size() >= start.size() &&
        CompareStringOrdinal(here.c_str(), size, start.c_str(), size, TRUE) == CSTR_EQUAL &&
        SetCurrentDirectoryW((start + L"..").c_str())) {
      below_ = here.substr(folder_.size());
    }
  }
  StepOutside(const StepOutside&) = delete;
  ~StepOutside() {
    if (!below_.empty()) SetCurrentDirectoryW((folder_ + below_).c_str());
  }

  void follow(const std::string& new_name) { folder_ = plain_path(extended_path(new_name)); }

 private:
  std::wstring folder_;
  std::wstring below_;
};

DWORD move_entry(const std::wstring& from, const std::wstring& to) {
  const DWORD error = error_unless(MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_WRITE_THROUGH));
  // Windows says "denied" of a folder in which something is open, though we may rename it.
  const bool is_in_use = error == ERROR_ACCESS_DENIED &&
                         (GetFileAttributesW(from.c_str()) & FILE_ATTRIBUTE_DIRECTORY) != 0 &&
                         open_handle(from, DELETE, kNoFollow).error() != ERROR_ACCESS_DENIED;
  return is_in_use ? ERROR_SHARING_VIOLATION : error;
}

class WindowsLock final : public Lock {
 public:
  explicit WindowsLock(Handle handle) : handle_(std::move(handle)) {}
  // Closing alone releases the lock only when Windows finds the time.
  ~WindowsLock() override { UnlockFile(handle_.get(), 0, 0, 1, 0); }

 private:
  Handle handle_;
};

class WindowsFileSystem final : public FileSystem {
 public:
  Status status(const std::string& path) override { return examine(path, kNoFollow); }
  Status target_status(const std::string& path) override { return examine(path, 0); }

  std::optional<std::string> real_path(const std::string& path) override {
    const std::wstring name = extended_path(path);
    const Handle handle = open_handle(name, FILE_READ_ATTRIBUTES, 0);
    if (!handle) return std::nullopt;
    const std::wstring real = read_text([&](wchar_t* buffer, DWORD size) {
      return GetFinalPathNameByHandleW(handle.get(), buffer, size, VOLUME_NAME_DOS);
    });
    if (!real.empty()) return narrow(plain_path(real));

    // Some virtual drives cannot name an open file, nor can wine if the name is long.
    if (name.back() == L'\\') return narrow(plain_path(name));
    if ((GetFileAttributesW(name.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) != 0) return std::nullopt;
    const auto parent = real_path(path + "/..");
    if (!parent) return std::nullopt;
    return narrow(plain_path(extended_path(*parent + narrow(name.substr(name.rfind(L'\\'))))));
  }

  std::vector<DirectoryEntry> list(const std::string& directory) override {
    WIN32_FIND_DATAW found{};
    HANDLE first =
        FindFirstFileExW(extended_path(directory + "/*").c_str(), FindExInfoBasic, &found,
                         FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
    if (first == INVALID_HANDLE_VALUE) {
      const DWORD error = GetLastError();
      // An empty drive has not even `.`.
      if (error == ERROR_FILE_NOT_FOUND && target_status(directory).type == FileType::directory) {
        return {};
      }
      fail("list", directory, error);
    }
    const std::unique_ptr<void, decltype(&FindClose)> search(first, FindClose);
    std::vector<DirectoryEntry> entries;
    do {
      const std::wstring_view name = found.cFileName;
      if (name == L"." || name == L"..") continue;
      entries.push_back({narrow(name), type_of(found.dwFileAttributes, found.dwReserved0),
                         is_placeholder(found.dwFileAttributes)});
    } while (FindNextFileW(search.get(), &found));
    if (GetLastError() != ERROR_NO_MORE_FILES) fail("list", directory);
    return entries;
  }

  std::string read_link(const std::string& path) override { return windows::read_link(path); }

  std::unique_ptr<File> open(const std::string& path) override { return open_file(path, false); }

  std::unique_ptr<File> open_unshared(const std::string& path) override {
    return open_file(path, true);
  }

  void check_writable(const std::string& directory) override {
    const DWORD error = open_handle(extended_path(directory), FILE_ADD_FILE, 0).error();
    if (error != ERROR_SUCCESS && cause_of(error) != Cause::busy)
      fail("write in", directory, error);
  }

  // See copy_security() for why an owner is no obstacle.
  bool may_assign(std::uint32_t /*owner*/, std::optional<std::uint32_t> /*group*/) override {
    return true;
  }

  bool is_held(const std::string& folder) override {
    const StepOutside outside(folder);
    return open_handle(extended_path(folder), DELETE, kNoFollow).error() == ERROR_SHARING_VIOLATION;
  }

  // The folder's owner inherits access from create_directory().
  std::unique_ptr<NewFile> create(const std::string& path, bool /*for_folder_owner*/) override {
    return create_file(path);
  }

  bool create_directory(const std::string& path) override { return create_plain_directory(path); }

  bool create_plain_directory(const std::string& path) override {
    const DWORD error = error_unless(CreateDirectoryW(extended_path(path).c_str(), nullptr));
    if (error != ERROR_SUCCESS && error != ERROR_ALREADY_EXISTS) fail("create", path, error);
    return error == ERROR_SUCCESS;
  }

  void create_link(const std::string& path, const std::string& target,
                   const Status& original) override {
    windows::create_link(path, target, original);
  }

  bool hard_link(const std::string& existing, const std::string& path) override {
    const std::wstring from = extended_path(existing);
    // Replacing a read-only file may mean clearing that attribute, which its links would share.
    if (is_read_only(from)) return false;
    return CreateHardLinkW(extended_path(path).c_str(), from.c_str(), nullptr) != 0;
  }

  void rename(const std::string& from, const std::string& to) override {
    const DWORD error =
        retry_while_busy([&] { return replace_entry(extended_path(from), extended_path(to)); });
    if (error != ERROR_SUCCESS) fail("replace", to, error);
  }

  bool rename_unless_taken(const std::string& from, const std::string& to) override {
    StepOutside outside(from);
    const DWORD error =
        retry_while_busy([&] { return move_entry(extended_path(from), extended_path(to)); });
    if (error == ERROR_SUCCESS) outside.follow(to);
    if (error == ERROR_ALREADY_EXISTS || error == ERROR_FILE_EXISTS) return false;
    if (error != ERROR_SUCCESS) fail("rename", from, error);
    return true;
  }

  void exchange(const std::string& /*a*/, const std::string& b) override {
    fail("replace", b, ERROR_NOT_SUPPORTED);
  }

  void remove(const std::string& path) override {
    const DWORD error = retry_while_busy([&] { return delete_entry(extended_path(path)); });
    if (error != ERROR_SUCCESS && cause_of(error) != Cause::missing) fail("remove", path, error);
  }

  void append_to(const std::string& path, std::string_view bytes) override {
    Handle file;
    const DWORD error = retry_while_busy([&] {
      file = open_handle(extended_path(path), FILE_APPEND_DATA | SYNCHRONIZE, 0);
      return file.error();
    });
    if (error != ERROR_SUCCESS) fail("append to", path, error);
    DWORD count = 0;
    if (!WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr)) {
      fail("append to", path);
    }
    if (!FlushFileBuffers(file.get())) fail("flush", path);
  }

  void wait(std::chrono::milliseconds time) override { Sleep(static_cast<DWORD>(time.count())); }

  // The files were written back when they were closed. The slow part, emptying the drive's own
  // cache, is done for all of them at once.
  void flush(const std::vector<std::string>& files,
             const std::vector<std::string>& directories) override {
    if (files.empty() && directories.empty()) return;
    const std::string& any = directories.empty() ? files.front() : directories.front();
    if (const std::optional<std::string> top = top_of_fat_volume(any)) flush_directory(*top, true);
    for (const std::string& directory : directories) {
      flush_directory(directory, &directory == &directories.back());
    }
    for (const std::string& file : files) {
      if (flush_drive_through(file)) return;
    }
    if (directories.empty() && !files.empty()) flush_directory(files.front() + "/..", true);
  }

  std::unique_ptr<Lock> try_lock(const std::string& path) override {
    Handle file;
    const DWORD error = retry_while_busy([&] {
      file = Handle(CreateFileW(extended_path(path).c_str(), GENERIC_READ | GENERIC_WRITE,
                                kShareAll, nullptr, OPEN_ALWAYS, kNoFollow, nullptr));
      return file.error();
    });
    if (error != ERROR_SUCCESS) fail("lock", path, error);
    if (LockFile(file.get(), 0, 0, 1, 0)) return std::make_unique<WindowsLock>(std::move(file));
    if (GetLastError() != ERROR_LOCK_VIOLATION) fail("lock", path);
    return nullptr;
  }
};

}  // namespace

FileSystem& native_file_system() {
  static WindowsFileSystem instance;
  return instance;
}

void set_modified(const std::string& path, std::int64_t time) {
  const Handle handle = open_handle(extended_path(path), FILE_WRITE_ATTRIBUTES, kNoFollow);
  if (!handle) fail("set the time of", path, handle.error());
  FILE_BASIC_INFO basic{};
  basic.LastWriteTime.QuadPart = to_file_time(time);
  if (!SetFileInformationByHandle(handle.get(), FileBasicInfo, &basic, sizeof basic))
    fail("set the time of", path);
}

}  // namespace paths_align::os
