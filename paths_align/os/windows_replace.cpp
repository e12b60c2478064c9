#include "os/windows_file.h"

#include <cstddef>
#include <cstring>
#include <vector>

namespace paths_align::os::windows {
namespace {

// Not every SDK declares these.
constexpr int kDispositionInfoEx = 21;
constexpr int kRenameInfoEx = 22;
constexpr DWORD kDeleteNowEvenIfReadOnly = 0x01 | 0x02 | 0x10;
constexpr DWORD kReplaceNowEvenIfReadOnly = 0x01 | 0x02 | 0x40;

DWORD set_information(const Handle& handle, int kind, void* data, std::size_t size) {
  if (!handle) return handle.error();
  return error_unless(SetFileInformationByHandle(
      handle.get(), static_cast<FILE_INFO_BY_HANDLE_CLASS>(kind), data, static_cast<DWORD>(size)));
}

DWORD set_attributes(const Handle& handle, DWORD attributes) {
  FILE_BASIC_INFO basic{};
  basic.FileAttributes = attributes != 0 ? attributes : FILE_ATTRIBUTE_NORMAL;
  return set_information(handle, FileBasicInfo, &basic, sizeof basic);
}

DWORD rename_as_posix(const std::wstring& from, const std::wstring& to) {
  const std::size_t name_size = to.size() * sizeof(wchar_t);
  std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + name_size);
  std::memcpy(request.data(), &kReplaceNowEvenIfReadOnly, sizeof(DWORD));
  reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength =
      static_cast<DWORD>(name_size);
  std::memcpy(request.data() + offsetof(FILE_RENAME_INFO, FileName), to.data(), name_size);
  return set_information(open_handle(from, DELETE, kNoFollow), kRenameInfoEx, request.data(),
                         request.size());
}

DWORD move_over(const std::wstring& from, const std::wstring& to) {
  const DWORD attributes = GetFileAttributesW(to.c_str());
  const bool was_read_only =
      is_read_only(to) && SetFileAttributesW(to.c_str(), attributes & ~FILE_ATTRIBUTE_READONLY);
  const DWORD error = error_unless(
      MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
  if (error != ERROR_SUCCESS && was_read_only) SetFileAttributesW(to.c_str(), attributes);
  return error;
}

bool is_link_to_folder(const std::wstring& path) {
  constexpr DWORD kBoth = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & kBoth) == kBoth;
}

DWORD rename_once(const std::wstring& from, const std::wstring& to) {
  // Such a link is itself a folder, which a rename may not replace.
  if (is_link_to_folder(to) && is_link_to_folder(from)) {
    const DWORD error = copy_link_target(from, to);
    return error != ERROR_SUCCESS ? error : delete_entry(from);
  }
  const DWORD error = rename_as_posix(from, to);
  return cause_of(error) == Cause::unsupported ? move_over(from, to) : error;
}

bool is_held(const std::wstring& path) {
  return open_handle(path, GENERIC_READ, kNoFollow, 0).error() == ERROR_SHARING_VIOLATION;
}

DWORD delete_on_close(const std::wstring& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  const bool read_only = is_read_only(path);
  const Handle entry =
      open_handle(path, DELETE | (read_only ? FILE_WRITE_ATTRIBUTES : 0), kNoFollow);
  if (read_only) set_attributes(entry, attributes & ~FILE_ATTRIBUTE_READONLY);
  FILE_DISPOSITION_INFO disposition{TRUE};
  const DWORD error = set_information(entry, FileDispositionInfo, &disposition, sizeof disposition);
  if (read_only) set_attributes(entry, attributes);  // its other hard links share them
  return error;
}

}  // namespace

DWORD replace_entry(const std::wstring& from, const std::wstring& to) {
  const DWORD error = rename_once(from, to);
  if (error != ERROR_ACCESS_DENIED) return error;
  // Windows says "denied" of a target that is merely open. Its holder may have just let go.
  return is_held(to) ? ERROR_SHARING_VIOLATION : rename_once(from, to);
}

DWORD delete_entry(const std::wstring& path) {
  DWORD flags = kDeleteNowEvenIfReadOnly;
  const DWORD error = set_information(open_handle(path, DELETE, kNoFollow), kDispositionInfoEx,
                                      &flags, sizeof flags);
  return cause_of(error) == Cause::unsupported ? delete_on_close(path) : error;
}

bool is_read_only(const std::wstring& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
}

}  // namespace paths_align::os::windows
