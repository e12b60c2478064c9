#pragma once

#include <memory>
#include <string>

#include "os/file_system.h"
#include "os/windows_api.h"

namespace paths_align::os::windows {

// In Status::mode, so that a link can be made again as the same kind. No attribute has this bit.
inline constexpr std::uint32_t kJunction = 1U << 31;
inline constexpr std::uint32_t kWslLink = 1U << 30;
// Of the symbolic links that WSL and Cygwin make. Windows itself cannot follow them.
inline constexpr DWORD kWslLinkTag = 0xA000001D;

FileType type_of(DWORD attributes, DWORD reparse_tag);
bool is_placeholder(DWORD attributes);
Status status_of(HANDLE handle, const std::string& path);
LONGLONG to_file_time(std::int64_t nanoseconds);
std::int64_t from_file_time(LONGLONG ticks);

// Sends what Windows has cached to the drive, whose own cache it empties only if it must.
DWORD write_back(HANDLE handle);

std::unique_ptr<File> open_file(const std::string& path, bool unshared);
// Its close() calls write_back(), as a read-only file could not be opened for that later.
std::unique_ptr<NewFile> create_file(const std::string& path);

// Symbolic links, WSL's too, and junctions.

std::string read_link(const std::string& path);
// Of the same kind as `original`. A junction needs no privilege; a symbolic link may.
void create_link(const std::string& path, const std::string& target, const Status& original);
// Gives the link `to` the target of `from`, in one step. Returns a Windows error code.
DWORD copy_link_target(const std::wstring& from, const std::wstring& to);

// Renaming and deleting as POSIX does: at once, and whether or not the file is read-only. NTFS can
// do that since Windows 10 1809; older calls stand in elsewhere. ReplaceFileW is not used, because
// it can fail halfway and leave no file. Each function tries once and returns a Windows error code.

DWORD replace_entry(const std::wstring& from, const std::wstring& to);
DWORD delete_entry(const std::wstring& path);

bool is_read_only(const std::wstring& path);

// Access control lists. A DWORD that is returned is a Windows error code.

// Copies the list exactly, inherited entries included. The owner is copied too if Windows lets
// this user assign it; files from another computer's disk could not be healed otherwise.
DWORD copy_security(HANDLE from, HANDLE to);

// Whether it is plain from the two lists that all who may use `copy` may use `original` too. True
// on a file system that has no lists.
bool admits_no_more(HANDLE copy, HANDLE original);
// Leaves the file open only to this user, the administrators and the system.
DWORD make_private(HANDLE file);

}  // namespace paths_align::os::windows
