#include "os/windows_file.h"

#include <winioctl.h>
#include <winternl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace paths_align::os::windows {
namespace {

constexpr std::int64_t kTick = 100;                             // nanoseconds
constexpr LONGLONG kEpoch = 116'444'736'000'000'000;            // ticks from 1601 to 1970
constexpr std::size_t kLargestTransfer = std::size_t{1} << 24;  // shares refuse much more
constexpr DWORD kKeptAttributes = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN |
                                  FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;

std::int64_t nanoseconds(LARGE_INTEGER time) { return from_file_time(time.QuadPart); }

std::uint64_t join(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

template <typename Information>
bool query(HANDLE handle, FILE_INFO_BY_HANDLE_CLASS kind, Information& information) {
  return GetFileInformationByHandleEx(handle, kind, &information, sizeof information) != 0;
}

FILE_BASIC_INFO basic_information(HANDLE handle, const std::string& path) {
  FILE_BASIC_INFO basic{};
  if (!query(handle, FileBasicInfo, basic)) fail("examine", path);
  return basic;
}

// The named data streams, such as the mark of a download, each as `:name:$DATA`.
std::vector<std::string> stream_names(HANDLE handle, const std::string& path) {
  std::vector<std::uint64_t> buffer(128);
  while (!GetFileInformationByHandleEx(handle, FileStreamInfo, buffer.data(),
                                       static_cast<DWORD>(buffer.size() * sizeof buffer[0]))) {
    const DWORD error = GetLastError();
    if (error == ERROR_HANDLE_EOF || cause_of(error) == Cause::unsupported) return {};
    if (error != ERROR_MORE_DATA && error != ERROR_INSUFFICIENT_BUFFER)
      fail("examine", path, error);
    buffer.resize(buffer.size() * 4);
  }
  std::vector<std::string> names;
  for (const char* at = reinterpret_cast<const char*>(buffer.data());;) {
    const auto* stream = reinterpret_cast<const FILE_STREAM_INFO*>(at);
    std::string name = narrow({stream->StreamName, stream->StreamNameLength / sizeof(wchar_t)});
    if (!name.empty() && name != "::$DATA") names.push_back(std::move(name));
    if (stream->NextEntryOffset == 0) return names;
    at += stream->NextEntryOffset;
  }
}

class WindowsFile final : public File {
 public:
  WindowsFile(std::string path, DWORD share) : path_(std::move(path)) {
    open(kNoFollow, share);
    // Cloud and deduplicated files are reparse points too, but must be read through their filter.
    if ((basic_information(handle(), path_).FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
      open(0, share);
    }
  }

  const Status& status() const override { return status_; }
  const std::string& path() const { return path_; }
  HANDLE handle() const { return handle_.get(); }

  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size) override {
    std::size_t done = 0;
    while (done < size) {
      DWORD count = 0;
      const DWORD error = retry_while_busy([&] {
        OVERLAPPED position{};
        position.Offset = static_cast<DWORD>(offset + done);
        position.OffsetHigh = static_cast<DWORD>((offset + done) >> 32);
        const auto wanted = static_cast<DWORD>(std::min(size - done, kLargestTransfer));
        return error_unless(ReadFile(handle(), buffer + done, wanted, &count, &position));
      });
      if (error != ERROR_SUCCESS && error != ERROR_HANDLE_EOF) fail("read", path_, error);
      if (count == 0) break;
      done += count;
    }
    return done;
  }

  std::uint64_t skip_hole(std::uint64_t offset) override {
    if (offset >= status_.size) return offset;
    FILE_ALLOCATED_RANGE_BUFFER rest{};
    rest.FileOffset.QuadPart = static_cast<LONGLONG>(offset);
    rest.Length.QuadPart = static_cast<LONGLONG>(status_.size - offset);
    FILE_ALLOCATED_RANGE_BUFFER data{};
    DWORD size = 0;
    if (!DeviceIoControl(handle(), FSCTL_QUERY_ALLOCATED_RANGES, &rest, sizeof rest, &data,
                         sizeof data, &size, nullptr) &&
        GetLastError() != ERROR_MORE_DATA) {
      return offset;
    }
    return size == 0 ? status_.size
                     : std::max(offset, static_cast<std::uint64_t>(data.FileOffset.QuadPart));
  }

  // A writer is turned away, not queued.
  bool has_waiting_writer() override { return false; }

 private:
  void open(DWORD flags, DWORD share) {
    const std::wstring name = extended_path(path_);
    const DWORD error = retry_while_busy([&] {
      handle_ = open_handle(name, GENERIC_READ, flags, share);
      return handle_.error();
    });
    if (error != ERROR_SUCCESS) fail("read", path_, error);
    status_ = status_of(handle(), path_);
    if (status_.type != FileType::file) {
      throw Error(Cause::denied, "read", path_, "it is not a regular file");
    }
  }

  std::string path_;
  Handle handle_;
  Status status_;
};

class WindowsNewFile final : public NewFile {
 public:
  explicit WindowsNewFile(std::string path) : path_(std::move(path)) {
    const std::wstring name = extended_path(path_);
    const auto create = [&](DWORD access) {
      // Not shared, so that nobody opens it for reading before it has its access list.
      handle_ = Handle(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE | access,
                                   FILE_SHARE_DELETE, nullptr, CREATE_NEW, kNoFollow, nullptr));
    };
    create(WRITE_DAC | WRITE_OWNER);
    if (handle_.error() == ERROR_ACCESS_DENIED) create(0);  // a share may grant no more
    if (!handle_) fail("create", path_, handle_.error());
  }

  void keep_as_private_as(const std::string& original) override {
    if (is_private_) return;
    const Handle model = open_handle(extended_path(original), READ_CONTROL, kNoFollow);
    if (model && admits_no_more(handle_.get(), model.get())) return;
    const DWORD error = make_private(handle_.get());
    if (error != ERROR_SUCCESS && cause_of(error) != Cause::unsupported)
      fail("keep the permissions of", original, error);
    is_private_ = true;
  }

  void append(std::string_view bytes) override {
    while (!bytes.empty()) {
      DWORD count = 0;
      const auto size = static_cast<DWORD>(std::min(bytes.size(), kLargestTransfer));
      if (!WriteFile(handle_.get(), bytes.data(), size, &count, nullptr)) fail("write", path_);
      bytes.remove_prefix(count);
    }
  }

  void imitate(const File& original, std::int64_t modified) override {
    const auto& model = static_cast<const WindowsFile&>(original);
    FILE_BASIC_INFO basic = basic_information(model.handle(), model.path());
    keep_storage_format(basic.FileAttributes, model.path());
    copy_streams(model);
    if (const DWORD error = copy_security(model.handle(), handle_.get())) {
      fail("keep the permissions of", model.path(), error);
    }
    basic.LastWriteTime.QuadPart += (modified - model.status().modified) / kTick;
    basic.ChangeTime.QuadPart = 0;  // left to the file system
    // Backup programs find changed files by the archive attribute.
    basic.FileAttributes = (basic.FileAttributes & kKeptAttributes) | FILE_ATTRIBUTE_ARCHIVE;
    if (!SetFileInformationByHandle(handle_.get(), FileBasicInfo, &basic, sizeof basic)) {
      fail("keep the times and attributes of", model.path());
    }
  }

  void close() override {
    if (const DWORD error = write_back(handle_.get())) fail("write", path_, error);
    if (!CloseHandle(handle_.release())) fail("write", path_);
  }

 private:
  void keep_storage_format(DWORD wanted, const std::string& original) {
    if ((wanted & (FILE_ATTRIBUTE_ENCRYPTED | FILE_ATTRIBUTE_COMPRESSED)) == 0) return;
    const DWORD lacking = wanted & ~basic_information(handle_.get(), path_).FileAttributes;
    if ((lacking & FILE_ATTRIBUTE_ENCRYPTED) != 0) {
      throw Error(Cause::denied, "keep the encryption of", original,
                  "the workspace's .paths_align folder is not encrypted");
    }
    USHORT format = COMPRESSION_FORMAT_DEFAULT;
    DWORD unused = 0;
    if ((lacking & FILE_ATTRIBUTE_COMPRESSED) != 0 &&
        !DeviceIoControl(handle_.get(), FSCTL_SET_COMPRESSION, &format, sizeof format, nullptr, 0,
                         &unused, nullptr)) {
      fail("keep the compression of", original);
    }
  }

  void copy_streams(const WindowsFile& model) {
    for (const std::string& name : stream_names(model.handle(), model.path())) {
      WindowsFile from(model.path() + name, kShareAll);
      WindowsNewFile to(path_ + name);
      std::array<char, 16384> buffer{};
      std::uint64_t offset = 0;
      while (const std::size_t count = from.read(offset, buffer.data(), buffer.size())) {
        to.append({buffer.data(), count});
        offset += count;
      }
      to.close();
    }
  }

  std::string path_;
  Handle handle_;
  bool is_private_ = false;
};

}  // namespace

FileType type_of(DWORD attributes, DWORD reparse_tag) {
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
      (reparse_tag == 0 || IsReparseTagNameSurrogate(reparse_tag))) {
    const bool is_known = reparse_tag == 0 || reparse_tag == IO_REPARSE_TAG_SYMLINK ||
                          reparse_tag == IO_REPARSE_TAG_MOUNT_POINT || reparse_tag == kWslLinkTag;
    return is_known ? FileType::link : FileType::other;
  }
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileType::directory : FileType::file;
}

bool is_placeholder(DWORD attributes) {
  constexpr DWORD kRecallOnDataAccess = 0x400000;  // not every SDK declares it
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0 &&
         (attributes & (kRecallOnDataAccess | FILE_ATTRIBUTE_OFFLINE)) != 0;
}

Status status_of(HANDLE handle, const std::string& path) {
  if (GetFileType(handle) != FILE_TYPE_DISK) return {.type = FileType::other};
  BY_HANDLE_FILE_INFORMATION info{};
  if (!GetFileInformationByHandle(handle, &info)) fail("examine", path);
  const FILE_BASIC_INFO basic = basic_information(handle, path);
  FILE_ATTRIBUTE_TAG_INFO tag{};
  if ((info.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
      !query(handle, FileAttributeTagInfo, tag)) {
    fail("examine", path);
  }
  Status status{.type = type_of(info.dwFileAttributes, tag.ReparseTag),
                .device = info.dwVolumeSerialNumber,
                .id = join(info.nFileIndexHigh, info.nFileIndexLow),
                .size = join(info.nFileSizeHigh, info.nFileSizeLow),
                .modified = nanoseconds(basic.LastWriteTime),
                // FAT records no change time.
                .changed = nanoseconds(basic.ChangeTime.QuadPart != 0 ? basic.ChangeTime
                                                                      : basic.LastWriteTime),
                .mode = info.dwFileAttributes & (kKeptAttributes | FILE_ATTRIBUTE_DIRECTORY),
                .links = info.nNumberOfLinks,
                .born = nanoseconds(basic.CreationTime),
                .is_placeholder = is_placeholder(info.dwFileAttributes)};
  if (tag.ReparseTag == IO_REPARSE_TAG_MOUNT_POINT) status.mode |= kJunction;
  if (tag.ReparseTag == kWslLinkTag) status.mode |= kWslLink;

  // ReFS numbers files with 128 bits, and its 64-bit index is not unique.
  if (FILE_ID_INFO wide{}; query(handle, FileIdInfo, wide)) {
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), &wide.FileId, sizeof halves);
    if (halves[1] != 0) status.id = halves[0] ^ (halves[1] * 0x9E37'79B9'7F4A'7C15);
  }
  return status;
}

std::int64_t from_file_time(LONGLONG ticks) {
  // Unsigned, so that a date past the year 2262 wraps instead of being undefined.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(ticks - kEpoch) * kTick);
}

LONGLONG to_file_time(std::int64_t nanoseconds) { return nanoseconds / kTick + kEpoch; }

DWORD write_back(HANDLE handle) {
  using Flush = NTSTATUS(NTAPI*)(HANDLE, ULONG, void*, ULONG, IO_STATUS_BLOCK*);
  static const auto flush = reinterpret_cast<Flush>(reinterpret_cast<void*>(
      GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "NtFlushBuffersFileEx")));
  constexpr ULONG kNoSync = 2;  // FLUSH_FLAGS_NO_SYNC: NTFS, FAT and exFAT have it
  if (flush != nullptr) {
    IO_STATUS_BLOCK result{};
    const DWORD error = RtlNtStatusToDosError(flush(handle, kNoSync, nullptr, 0, &result));
    if (cause_of(error) != Cause::unsupported) return error;
  }
  return error_unless(FlushFileBuffers(handle));
}

std::unique_ptr<File> open_file(const std::string& path, bool unshared) {
  return std::make_unique<WindowsFile>(path, unshared ? kShareAll & ~FILE_SHARE_WRITE : kShareAll);
}

std::unique_ptr<NewFile> create_file(const std::string& path) {
  return std::make_unique<WindowsNewFile>(path);
}

}  // namespace paths_align::os::windows
