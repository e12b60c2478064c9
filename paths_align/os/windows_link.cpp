#include "os/windows_file.h"

#include <winioctl.h>

#include <algorithm>
#include <cstring>

namespace paths_align::os::windows {
namespace {

// How REPARSE_DATA_BUFFER, which only the driver kit declares, starts for both kinds of link.
// The names follow it: at once in a junction, and after four bytes of flags in a symbolic link.
struct ReparseHeader {
  DWORD tag;
  WORD data_size;  // of everything after `reserved`
  WORD reserved;
  WORD target_offset;
  WORD target_size;
  WORD label_offset;
  WORD label_size;
};

// In a link of WSL's, a version takes the place of the first two numbers, and UTF-8 follows.
constexpr std::size_t kWslTargetOffset = offsetof(ReparseHeader, label_offset);

DWORD get_reparse_data(const std::wstring& path, std::string& data) {
  const Handle link = open_handle(path, FILE_READ_ATTRIBUTES, kNoFollow);
  if (!link) return link.error();
  data.resize(MAXIMUM_REPARSE_DATA_BUFFER_SIZE);
  DWORD size = 0;
  const DWORD error =
      error_unless(DeviceIoControl(link.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, data.data(),
                                   static_cast<DWORD>(data.size()), &size, nullptr));
  data.resize(size);
  return error;
}

DWORD set_reparse_data(const std::wstring& path, std::string data) {
  if (data.size() > MAXIMUM_REPARSE_DATA_BUFFER_SIZE) return ERROR_FILENAME_EXCED_RANGE;
  const Handle entry = open_handle(path, GENERIC_WRITE, kNoFollow);
  if (!entry) return entry.error();
  DWORD unused = 0;
  return error_unless(DeviceIoControl(entry.get(), FSCTL_SET_REPARSE_POINT, data.data(),
                                      static_cast<DWORD>(data.size()), nullptr, 0, &unused,
                                      nullptr));
}

DWORD create_wsl_link(const std::wstring& path, std::string target) {
  std::ranges::replace(target, '\\', '/');
  constexpr WORD kVersion = 2;
  const ReparseHeader header{.tag = kWslLinkTag,
                             .data_size = static_cast<WORD>(sizeof(DWORD) + target.size()),
                             .target_offset = kVersion};
  target.insert(0, reinterpret_cast<const char*>(&header), kWslTargetOffset);
  DWORD error =
      Handle(CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, 0, nullptr)).error();
  if (error != ERROR_SUCCESS) return error;
  error = set_reparse_data(path, std::move(target));
  if (error != ERROR_SUCCESS) DeleteFileW(path.c_str());
  return error;
}

DWORD create_junction(const std::wstring& path, const std::string& target) {
  std::wstring name = extended_path(target);
  const std::wstring label = plain_path(name);
  name.replace(0, 2, LR"(\?)");
  const std::wstring names = name + L'\0' + label + L'\0';
  std::string data(sizeof(ReparseHeader) + names.size() * sizeof(wchar_t), '\0');
  const auto bytes = [](std::size_t count) { return static_cast<WORD>(count * sizeof(wchar_t)); };
  const ReparseHeader header{
      .tag = IO_REPARSE_TAG_MOUNT_POINT,
      .data_size = static_cast<WORD>(data.size() - offsetof(ReparseHeader, target_offset)),
      .target_size = bytes(name.size()),
      .label_offset = bytes(name.size() + 1),
      .label_size = bytes(label.size())};
  std::memcpy(data.data(), &header, sizeof header);
  std::memcpy(data.data() + sizeof header, names.data(), data.size() - sizeof header);
  if (!CreateDirectoryW(path.c_str(), nullptr)) return GetLastError();
  const DWORD error = set_reparse_data(path, std::move(data));
  if (error != ERROR_SUCCESS) RemoveDirectoryW(path.c_str());
  return error;
}

DWORD create_symbolic_link(const std::wstring& path, const std::string& target, bool to_directory) {
  constexpr DWORD kInDeveloperMode = 2;  // SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE
  std::wstring name = widen(target);
  std::ranges::replace(name, L'/', L'\\');
  const DWORD kind = to_directory ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0;
  return error_unless(CreateSymbolicLinkW(path.c_str(), name.c_str(), kind | kInDeveloperMode));
}

}  // namespace

std::string read_link(const std::string& path) {
  std::string data;
  if (const DWORD error = get_reparse_data(extended_path(path), data); error != ERROR_SUCCESS)
    fail("read the link", path, error);
  ReparseHeader header{};
  std::memcpy(&header, data.data(), std::min(sizeof header, data.size()));
  if (header.tag == kWslLinkTag) return data.substr(std::min(kWslTargetOffset, data.size()));
  const bool is_symbolic = header.tag == IO_REPARSE_TAG_SYMLINK;
  const std::size_t start =
      sizeof header + (is_symbolic ? sizeof(ULONG) : 0) + header.target_offset;
  if ((!is_symbolic && header.tag != IO_REPARSE_TAG_MOUNT_POINT) ||
      start + header.target_size > data.size()) {
    fail("read the link", path, ERROR_NOT_SUPPORTED);
  }
  std::wstring target(header.target_size / sizeof(wchar_t), L'\0');
  std::memcpy(target.data(), data.data() + start, target.size() * sizeof(wchar_t));
  return narrow(plain_path(target));
}

void create_link(const std::string& path, const std::string& target, const Status& original) {
  const std::wstring name = extended_path(path);
  const DWORD error =
      (original.mode & kWslLink) != 0 ? create_wsl_link(name, target)
      : (original.mode & kJunction) != 0
          ? create_junction(name, target)
          : create_symbolic_link(name, target, (original.mode & FILE_ATTRIBUTE_DIRECTORY) != 0);
  if (error != ERROR_SUCCESS) fail("create", path, error);
  set_modified(path, original.modified);
}

DWORD copy_link_target(const std::wstring& from, const std::wstring& to) {
  std::string data;
  const DWORD error = get_reparse_data(from, data);
  return error != ERROR_SUCCESS ? error : set_reparse_data(to, std::move(data));
}

}  // namespace paths_align::os::windows
