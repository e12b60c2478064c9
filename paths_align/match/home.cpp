#include "match/spelling.h"

#include <algorithm>
#include <array>
#include <string>

#include "match/ascii.h"
#include "match/path.h"
#include "match/path_view.h"

namespace paths_align::match {
namespace {

// A sign is listed before any other in which it ends. docs/matching.md says whose they are.
constexpr auto kHomeSigns = std::to_array<std::string_view>(
    {"~", "\"$HOME\"", "\"${HOME}\"", "$$HOME", "$${HOME}", "$(HOME)", "$HOME", "${HOME}",
     "${HOME:?}", "${HOME?}", "$USERPROFILE", "${USERPROFILE}", "$ENV{HOME}", "${userHome}",
     "${env:HOME}", "{env:HOME}", "$USER_HOME$", "${user.home}", "%h"});
// Windows reads these in any case.
constexpr auto kWindowsHomeSigns =
    std::to_array<std::string_view>({"%userprofile%", "%homedrive%%homepath%", "$env:userprofile",
                                     "${env:userprofile}", "$env:home"});

// A bare word is more often a label or a scheme, as in `cwd:/a` and `unix:/a`.
bool is_surely_host(std::string_view word, std::string_view before) {
  constexpr auto kDomains = std::to_array<std::string_view>(
      {".com", ".net", ".org", ".io", ".edu", ".lan", ".local", ".internal", ".arpa"});
  const std::string_view host = word.substr(word.rfind('@') + 1);
  if (host == "localhost" || host.starts_with("127.") || host == "file") return false;
  const auto is_of_address = [](char c) { return is_digit(c) || c == '.'; };
  if (std::ranges::count(host, '.') == 3 && std::ranges::all_of(host, is_of_address)) return true;
  const bool has_user = word.find('@', 1) != std::string_view::npos;
  if (!is_letter(byte_at(host, 0))) return has_user && host.starts_with('$');
  const std::size_t label_end = before.find_last_not_of(" \t\"'=:") + 1;
  return has_user || before.substr(0, label_end).ends_with("remote") ||
         std::ranges::any_of(kDomains, [&](std::string_view end) { return host.ends_with(end); });
}

}  // namespace

std::size_t home_sign_before(std::string_view text, std::size_t end) {
  if (!is_one_of(byte_at(text, end - 1), "~\"Ee})$h%")) return 0;  // they all end so
  for (const std::string_view sign : kHomeSigns) {
    if (text.substr(0, end).ends_with(sign)) return sign.size();
  }
  for (const std::string_view sign : kWindowsHomeSigns) {
    if (has_word_at(text, end - sign.size(), sign)) return sign.size();
  }
  return 0;
}

bool follows_host(std::string_view text, std::size_t at) {
  constexpr std::size_t kLongestHost = 255;
  const char first = text[at];
  if ((first != '~' && first != '/') || byte_at(text, at - 1) != ':') return false;
  // A prompt, as in `kim@laptop:/a/b$ ls`, is this machine's.
  const std::size_t end =
      skip_while(text.substr(0, at + kLongestHost), at, [](char c) { return c > ' '; });
  if (first == '/' && is_one_of(text[end - 1], "$#")) return false;
  std::string word;
  for (--at; word.size() < kLongestHost; --at) {
    const char c = byte_at(text, at - 1);
    if (!is_portable(c) && !is_one_of(c, "@${}()")) break;
    word.insert(word.begin(), to_lower(c));
  }
  if (is_one_of(byte_at(text, at - 1), "/\\:") && (first == '/' || word.find('@') == word.npos))
    return false;  // a list, such as `/opt/node@18:/a`
  if (first == '/') return is_surely_host(word, text.substr(0, at));
  // Not a list such as `$PATH:~/a`, nor a label such as `gitdir:~/a`.
  constexpr auto kLocalWords = std::to_array<std::string_view>({"path", "dir", "file", "link"});
  const auto holds = [&](std::string_view part) { return word.find(part) != std::string::npos; };
  return holds("@") || (std::ranges::any_of(word, is_alnum) && !word.starts_with('-') &&
                        std::ranges::none_of(kLocalWords, holds));
}

std::string_view part_below_home(std::string_view path, std::string_view home) {
  std::size_t end = path.find('/');
  for (auto names = std::ranges::count(home, '/'); names > 0 && end < path.size(); --names) {
    end = path.find('/', end + 1);
  }
  const bool is_below =
      end < path.size() && same_name(path.substr(0, end), home, root_of(home) != Root::posix);
  return is_below ? path.substr(end) : "";
}

}  // namespace paths_align::match
