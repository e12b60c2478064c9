#pragma once

#include "os/windows_api.h"

// Access control lists. A DWORD that is returned is a Windows error code.
namespace paths_align::os::windows {

// Copies the list exactly, inherited entries included. The owner is copied too if Windows lets
// this user assign it; files from another computer's disk could not be healed otherwise.
DWORD copy_security(HANDLE from, HANDLE to);

// Whether it is plain from the two lists that all who may use `copy` may use `original` too. True
// on a file system that has no lists.
bool admits_no_more(HANDLE copy, HANDLE original);
// Leaves the file open only to this user, the administrators and the system.
DWORD make_private(HANDLE file);

}  // namespace paths_align::os::windows
