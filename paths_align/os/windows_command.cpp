
#include <array>

#include "os/process.h"
#include "os/windows_api.h"

namespace paths_align::os::windows {
namespace {

constexpr std::array kExtensions{L".com", L".exe", L".bat", L".cmd"};

bool has_extension(const std::wstring& name, const wchar_t* extension) {
  return name.size() > 4 && _wcsicmp(name.c_str() + name.size() - 4, extension) == 0;
}

bool is_file(const std::wstring& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

// Each ends in a separator; the empty one stands for the current directory.
std::vector<std::wstring> folders_to_search(const std::wstring& name) {
  if (name.find_first_of(L"\\/:") != std::wstring::npos) return {L""};
  std::vector<std::wstring> folders;
  if (NeedCurrentDirectoryForExePathW(name.c_str())) folders.emplace_back();
  std::wstring folder;
  bool is_quoted = false;
  for (const wchar_t c : widen(environment("PATH").value_or("") + ';')) {
    if (c == L'"') {
      is_quoted = !is_quoted;
    } else if (c != L';' || is_quoted) {
      folder += c;
    } else if (!folder.empty()) {
      folders.push_back(std::exchange(folder, {}) + L'\\');
    }
  }
  return folders;
}

// A file without one of the extensions is passed over: beside npm.cmd lies a shell script `npm`.
std::wstring find_program(const std::string& command) {
  const std::wstring name = widen(command);
  for (const std::wstring& folder : folders_to_search(name)) {
    const std::wstring path = full_path(folder + name);
    for (const wchar_t* extension : kExtensions) {
      std::wstring candidate = has_extension(path, extension) ? path : path + extension;
      if (is_file(candidate)) return candidate;
    }
  }
  fail("run", command, ERROR_FILE_NOT_FOUND);
}

// The C runtime's rule: backslashes are special only before a quote. `quote` stands for a `"`.
std::wstring enclose(const std::wstring& word, std::wstring_view quote) {
  std::wstring result = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : word) {
    if (c == L'"') {
      result.append(backslashes, L'\\') += quote;
    } else {
      result += c;
    }
    backslashes = c == L'\\' ? backslashes + 1 : 0;
  }
  return result.append(backslashes, L'\\') + L'"';
}

std::wstring for_program(const std::wstring& word) {
  const bool is_plain = !word.empty() && word.find_first_of(L" \t\n\v\"") == std::wstring::npos;
  return is_plain ? word : enclose(word, LR"(\")");
}

// cmd.exe takes `\"` for the end of the quotes, and expands %NAME% even inside them.
std::wstring for_batch_file(const std::wstring& word) {
  if (!word.empty() && word.find_first_of(L" \t\v\f\"%&|<>^()!,;=") == std::wstring::npos) {
    return word;
  }
  std::wstring result;
  for (const wchar_t c : enclose(word, LR"("")")) {
    result += c;
    // A command line has no escape for it, but an empty slice of %cd% keeps it from opening a name.
    if (c == L'%') result += L"%cd:~,%";
  }
  return result;
}

Invocation through_interpreter(const std::wstring& script,
                               const std::vector<std::string>& command) {
  std::wstring line = L"cmd.exe /d /e:on /v:off /s /c \"" + for_batch_file(script);
  for (auto word = command.begin() + 1; word != command.end(); ++word) {
    if (word->find_first_of("\r\n") != std::string::npos) {
      throw Error(Cause::unsupported, "run", command.front(),
                  "a batch file cannot take an argument with a line break");
    }
    (line += L' ') += for_batch_file(widen(*word));
  }
  return {read_text(GetSystemDirectoryW) + L"\\cmd.exe", line + L'"'};
}

}  // namespace

Invocation prepare_command(const std::vector<std::string>& command) {
  const std::wstring program = find_program(command.front());
  if (has_extension(program, L".bat") || has_extension(program, L".cmd")) {
    return through_interpreter(program, command);
  }
  std::wstring line = for_program(program);
  for (auto word = command.begin() + 1; word != command.end(); ++word) {
    (line += L' ') += for_program(widen(*word));
  }
  return {program, line};
}

}  // namespace paths_align::os::windows
