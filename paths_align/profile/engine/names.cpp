#include "profile/engine/names.h"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>

#include "match/ascii.h"
#include "match/unicode.h"
#include "os/process.h"
#include "support/digest.h"

namespace paths_align::profile {
namespace {

constexpr std::size_t kLongestSlug = 200;

std::string md5_of(std::string_view text) { return digest_of(Digest::md5, text); }

std::string md5_name(const NameInput& input) { return md5_of(input.path.text()); }

std::string sha1_name(const NameInput& input) { return digest_of(Digest::sha1, input.path.text()); }

// Claude Code works on a JavaScript string, so a character outside the basic plane counts twice.
std::string claude_slug(const NameInput& input) {
  std::string slug;
  std::uint32_t hash = 0;
  const auto add_unit = [&](char32_t unit) {
    const bool is_kept = (unit >= '0' && unit <= '9') || (unit >= 'A' && unit <= 'Z') ||
                         (unit >= 'a' && unit <= 'z');
    slug += is_kept ? static_cast<char>(unit) : '-';
    hash = hash * 31 + unit;
  };
  const std::string& text = input.path.text();
  for (std::size_t at = 0; at < text.size();) {
    const match::CodePoint point = match::code_point_at(text, at);
    at += point.size;
    if (point.value > 0xFFFF) {
      add_unit(match::high_surrogate_of(point.value));
      add_unit(match::low_surrogate_of(point.value));
    } else {
      add_unit(point.value);
    }
  }
  if (slug.size() <= kLongestSlug) return slug;
  std::array<char, 8> digits{};
  const std::int64_t size = std::abs(std::int64_t{static_cast<std::int32_t>(hash)});
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), size, 36).ptr;
  return slug.substr(0, kLongestSlug) + "-" + std::string(digits.data(), end);
}

std::string vscode_backup_name(const NameInput& input) {
  return md5_of(input.system == "linux" ? input.path.text() : lower_case(input.path.text()));
}

// A folder's name is salted, so that a new folder at the same path starts afresh.
std::string vscode_storage_name(const NameInput& input) {
  if (input.status.type != os::FileType::directory) return vscode_backup_name(input);
  constexpr std::int64_t kMillisecond = 1'000'000;
  std::string text = input.path.text();
  if (input.path.is_windows() && !input.path.is_share())
    text[0] = static_cast<char>(match::to_lower(text[0]));
  // Node rounds a date to the nearest millisecond, and on Windows VS Code rounds it down itself.
  const std::int64_t born = input.status.born + (input.system == "macos" ? kMillisecond / 2 : 0);
  const std::uint64_t salt =
      input.system == "linux" ? input.status.id : static_cast<std::uint64_t>(born / kMillisecond);
  return md5_of(salt == 0 ? text : text + std::to_string(salt));
}

constexpr std::array kNameRules{
    NameRule{.id = "md5", .name = md5_name},
    NameRule{.id = "sha1", .name = sha1_name},
    NameRule{.id = "claude-slug", .name = claude_slug, .shared_prefix = kLongestSlug},
    NameRule{.id = "vscode-storage", .name = vscode_storage_name, .needs_status = true},
    NameRule{.id = "vscode-backup", .name = vscode_backup_name},
};

}  // namespace

const NameRule* find_name_rule(std::string_view id) {
  for (const NameRule& rule : kNameRules) {
    if (rule.id == id) return &rule;
  }
  return nullptr;
}

std::string list_name_rules() {
  std::string list;
  for (const NameRule& rule : kNameRules) list.append(list.empty() ? "" : ", ").append(rule.id);
  return list;
}

std::string_view this_system() {
#ifdef __APPLE__
  return "macos";
#else
  return os::is_windows() ? "windows" : "linux";
#endif
}

std::string lower_case(std::string_view text) {
  constexpr char32_t kDottedCapitalI = 0x130;
  std::string lower;
  for (std::size_t at = 0; at < text.size();) {
    const match::CodePoint point = match::code_point_at(text, at);
    at += point.size;
    match::append_utf8(
        lower, static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(point.value))));
    if (point.value == kDottedCapitalI) match::append_utf8(lower, 0x307);
  }
  return lower;
}

}  // namespace paths_align::profile
