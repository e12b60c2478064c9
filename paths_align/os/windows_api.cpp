#include "os/windows_api.h"

#include <shellapi.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace paths_align::os::windows {
namespace {

bool starts_with_drive(std::wstring_view path) {
  return path.size() >= 2 && path[1] == L':' && (path.size() == 2 || path[2] == L'\\');
}

std::string describe(DWORD error) {
  std::array<wchar_t, 512> text{};
  const DWORD size = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, error, 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
  std::string message = narrow({text.data(), size});
  message.erase(message.find_last_not_of(". \r\n") + 1);
  return message.empty() ? "Windows error " + std::to_string(error) : message;
}

}  // namespace

std::wstring widen(std::string_view text) {
  std::wstring wide;
  wide.reserve(text.size());
  while (!text.empty()) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    utf8proc_int32_t code = 0;
    auto size = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (size < 0) {
      const bool is_surrogate = text.size() >= 3 && bytes[0] == 0xED && (bytes[1] & 0xE0) == 0xA0 &&
                                (bytes[2] & 0xC0) == 0x80;
      code = is_surrogate ? 0xD000 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F) : 0xFFFD;
      size = is_surrogate ? 3 : 1;
    }
    if (code > 0xFFFF) {
      wide += static_cast<wchar_t>(0xD800 + ((code - 0x10000) >> 10));
      code = 0xDC00 + (code & 0x3FF);
    }
    wide += static_cast<wchar_t>(code);
    text.remove_prefix(static_cast<std::size_t>(size));
  }
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    utf8proc_int32_t code = text[at];
    if (at + 1 < text.size() && IS_SURROGATE_PAIR(text[at], text[at + 1])) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (text[++at] & 0x3FF);
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    result.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
  }
  return result;
}

std::wstring plain_path(std::wstring path) {
  if (!path.starts_with(LR"(\\?\)") && !path.starts_with(LR"(\??\)")) return path;
  if (starts_with_drive(std::wstring_view(path).substr(4))) return path.substr(4);
  if (_wcsnicmp(path.c_str() + 4, LR"(UNC\)", 4) == 0) return L'\\' + path.substr(7);
  path[1] = L'\\';
  return path;
}

std::wstring full_path(const std::wstring& path) {
  return read_text([&](wchar_t* buffer, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, buffer, nullptr);
  });
}

std::wstring extended_path(const std::string& path) {
  std::wstring rest = widen(path);
  std::ranges::replace(rest, L'/', L'\\');
  rest = plain_path(std::move(rest));
  if (!starts_with_drive(rest) && !rest.starts_with(LR"(\\)")) rest = plain_path(full_path(rest));
  if (rest.empty()) return rest;

  std::wstring result = LR"(\\?)";
  int root_names = 1;
  if (rest.starts_with(LR"(\\?\)") || rest.starts_with(LR"(\\.\)")) {
    rest.erase(0, 4);
  } else if (rest.starts_with(LR"(\\)")) {
    result += LR"(\UNC)";
    root_names = 2;
  }

  // Windows tidies nothing in this form, so empty names, `.` and `..` have to go here.
  int names = 0;
  for (std::size_t at = 0; at < rest.size();) {
    const std::size_t end = std::min(rest.find(L'\\', at), rest.size());
    const std::wstring_view name(rest.data() + at, end - at);
    at = end + 1;
    if (name.empty() || name == L".") continue;
    if (name != L"..") {
      (result += L'\\') += name;
      ++names;
    } else if (names > root_names) {
      result.erase(result.rfind(L'\\'));
      --names;
    }
  }
  if (names == root_names) result += L'\\';  // without it, a drive would be the raw volume
  return result;
}

std::vector<std::string> words_of(const std::wstring& line) {
  int count = 0;
  const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> words(
      line.empty() ? nullptr : CommandLineToArgvW(line.c_str(), &count), LocalFree);
  std::vector<std::string> result;
  for (int index = 0; words && index < count; ++index) result.push_back(narrow(words[index]));
  return result;
}

Cause cause_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_DIRECTORY:
    case ERROR_INVALID_DRIVE:
    case ERROR_NOT_READY:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_CANT_RESOLVE_FILENAME:
    case ERROR_DELETE_PENDING:
      return Cause::missing;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
    case ERROR_PRIVILEGE_NOT_HELD:
    case ERROR_INVALID_OWNER:
      return Cause::denied;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
      return Cause::busy;
    case ERROR_NOT_SAME_DEVICE:
      return Cause::other_device;
    // File systems disagree on how to say that they do not know a request.
    case ERROR_NOT_SUPPORTED:
    case ERROR_INVALID_FUNCTION:
    case ERROR_INVALID_PARAMETER:
    case ERROR_INVALID_LEVEL:
    case ERROR_CALL_NOT_IMPLEMENTED:
      return Cause::unsupported;
    default:
      return Cause::other;
  }
}

void fail(std::string_view operation, const std::string& path, DWORD error) {
  std::string shown = path;
  std::ranges::replace(shown, '/', '\\');
  const Cause cause = cause_of(error);
  throw Error(cause, operation, shown,
              cause == Cause::busy ? "it is open in another program" : describe(error));
}

Handle open_handle(const std::wstring& path, DWORD access, DWORD flags, DWORD share) {
  return Handle(CreateFileW(path.c_str(), access, share, nullptr, OPEN_EXISTING,
                            flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

}  // namespace paths_align::os::windows
