#include "os/windows_file.h"

#include <sddl.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

namespace paths_align::os::windows {
namespace {

using Bytes = std::vector<std::byte>;

constexpr SECURITY_INFORMATION kOwnership = OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION;

DWORD read_security(HANDLE handle, SECURITY_INFORMATION parts, Bytes& descriptor) {
  DWORD size = 512;
  for (;;) {
    descriptor.assign(size, std::byte{});
    const DWORD error =
        error_unless(GetKernelObjectSecurity(handle, parts, descriptor.data(), size, &size));
    if (error != ERROR_INSUFFICIENT_BUFFER) return error;
  }
}

// An entry without its flags, which only say where it came from.
using Entry = std::pair<BYTE, std::string>;

// Nothing if the list cannot be read, or if there is none, which lets everyone in.
std::optional<std::vector<Entry>> entries_of(HANDLE handle) {
  Bytes descriptor;
  BOOL is_present = FALSE;
  BOOL is_default = FALSE;
  ACL* list = nullptr;
  if (read_security(handle, DACL_SECURITY_INFORMATION, descriptor) != ERROR_SUCCESS ||
      !GetSecurityDescriptorDacl(descriptor.data(), &is_present, &list, &is_default) ||
      !is_present || list == nullptr) {
    return std::nullopt;
  }
  std::vector<Entry> entries;
  void* entry = nullptr;
  for (DWORD index = 0; index < list->AceCount && GetAce(list, index, &entry); ++index) {
    const auto* header = static_cast<const ACE_HEADER*>(entry);
    if ((header->AceFlags & INHERIT_ONLY_ACE) != 0) continue;
    entries.emplace_back(header->AceType, std::string(reinterpret_cast<const char*>(header + 1),
                                                      header->AceSize - sizeof *header));
  }
  return entries;
}

std::wstring this_user() {
  HANDLE opened = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened)) return {};
  const Handle token(opened);
  Bytes user(sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE);
  auto size = static_cast<DWORD>(user.size());
  wchar_t* text = nullptr;
  if (!GetTokenInformation(token.get(), TokenUser, user.data(), size, &size) ||
      !ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &text)) {
    return {};
  }
  const std::unique_ptr<wchar_t, decltype(&LocalFree)> owned(text, LocalFree);
  return text;
}

}  // namespace

DWORD copy_security(HANDLE from, HANDLE to) {
  Bytes descriptor;
  DWORD error = read_security(from, kOwnership | DACL_SECURITY_INFORMATION, descriptor);
  if (error == ERROR_SUCCESS) {
    // The mark that the list follows its folder's is stored only if it is also requested.
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    DWORD revision = 0;
    GetSecurityDescriptorControl(descriptor.data(), &control, &revision);
    if ((control & SE_DACL_AUTO_INHERITED) != 0) {
      SetSecurityDescriptorControl(descriptor.data(), SE_DACL_AUTO_INHERIT_REQ,
                                   SE_DACL_AUTO_INHERIT_REQ);
    }
    // SetSecurityInfo would swap the inherited entries for those of the staging folder.
    if (SetKernelObjectSecurity(to, kOwnership | DACL_SECURITY_INFORMATION, descriptor.data())) {
      return ERROR_SUCCESS;
    }
    error = error_unless(SetKernelObjectSecurity(to, DACL_SECURITY_INFORMATION, descriptor.data()));
  }
  const bool is_harmless =
      cause_of(error) == Cause::unsupported || entries_of(from) == entries_of(to);
  return is_harmless ? ERROR_SUCCESS : error;
}

bool admits_no_more(HANDLE copy, HANDLE original) {
  const auto of_copy = entries_of(copy);
  const auto of_original = entries_of(original);
  if (!of_copy || !of_original) return of_copy == of_original;
  // Where the original refuses someone, the order of the entries matters too.
  const auto holds = [](const std::vector<Entry>& list, const Entry& entry) {
    return std::ranges::count(list, entry) > 0;
  };
  const auto is_grant = [](const Entry& entry) { return entry.first == ACCESS_ALLOWED_ACE_TYPE; };
  return of_copy == of_original || (std::ranges::all_of(*of_original, is_grant) &&
                                    std::ranges::all_of(*of_copy, [&](const Entry& one) {
                                      return holds(*of_original, one);
                                    }));
}

DWORD make_private(HANDLE file) {
  const std::wstring list = L"D:P(A;;FA;;;" + this_user() + L")(A;;FA;;;BA)(A;;FA;;;SY)";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(list.c_str(), SDDL_REVISION_1,
                                                            &descriptor, nullptr)) {
    return GetLastError();
  }
  const std::unique_ptr<void, decltype(&LocalFree)> owned(descriptor, LocalFree);
  return error_unless(SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, descriptor));
}

}  // namespace paths_align::os::windows
