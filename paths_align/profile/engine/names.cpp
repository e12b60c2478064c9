#include "profile/engine/names.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "match/ascii.h"
#include "match/escapes.h"
#include "match/unicode.h"
#include "support/setting.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

constexpr std::string_view kReadyMadeNames = R"({
  "md5": {"hash": "md5"},
  "sha1": {"hash": "sha1"},
  "sha256": {"hash": "sha256"},
  "claude-slug": {"composed": "macos", "keep": "", "with": "-", "length": 200,
                  "if_cut": ["-", {"composed": "macos", "hash": "java"}]},
  "vscode-storage": {"of": "{vscode}", "hash": "md5"},
  "vscode-backup": {"lower_case": ["macos", "windows"], "hash": "md5"}
})";

std::string with_small_drive(const match::Path& path) {
  std::string text = path.text();
  if (path.is_windows()) text[0] = static_cast<char>(match::to_lower(text[0]));
  return text;
}

// VS Code salts a folder's path, so that a new folder at the same path starts afresh.
std::string vscode_identity(const NameInput& input, std::string_view system) {
  if (input.status.type != os::FileType::directory)
    return system == "linux" ? input.path.text() : lower_case(input.path.text());
  constexpr std::int64_t kMillisecond = 1'000'000;
  // Node rounds a date to the nearest millisecond, and on Windows VS Code rounds it down itself.
  const std::int64_t born = input.status.born + (system == "macos" ? kMillisecond / 2 : 0);
  const std::uint64_t salt =
      system == "linux" ? input.status.id : static_cast<std::uint64_t>(born / kMillisecond);
  return with_small_drive(input.path) + (salt == 0 ? "" : std::to_string(salt));
}

std::string uri_of(const match::Path& path) {
  std::string text = with_small_drive(path);
  if (path.is_windows()) std::ranges::replace(text, '\\', '/');
  const std::string uri = path.is_share() ? "file:" : path.is_windows() ? "file:///" : "file://";
  return uri + match::percent_encoded(text, "/~");
}

// Nothing if the text has a placeholder that is not known.
std::optional<std::string> filled_in(std::string_view text, const NameInput& input,
                                     std::string_view system) {
  const std::vector<std::string>& names = input.path.names();
  std::string result(take_until(text, '{'));
  while (!text.empty()) {
    const std::string_view key = take_until(text, '}');
    if (key == "path") {
      result += input.path.text();
    } else if (key == "name" || key == "parent") {
      const std::size_t from_end = key == "name" ? 1 : 2;
      if (names.size() >= from_end) result += names[names.size() - from_end];
    } else if (key == "/") {
      result += input.path.is_windows() ? '\\' : '/';
    } else if (key == "uri") {
      result += uri_of(input.path);
    } else if (key == "content") {
      result += input.content;
    } else if (key == "vscode") {
      result += vscode_identity(input, system);
    } else {
      return std::nullopt;
    }
    result += take_until(text, '{');
  }
  return result;
}

std::string with_characters_replaced(std::string_view text, const NamePart& part) {
  std::string result;
  bool follows_replaced = false;
  match::for_each_character(text, [&](char32_t c, std::string_view character) {
    const bool is_replaced =
        part.keep ? !match::is_alnum(character[0]) && !match::is_one_of(character[0], *part.keep)
                  : contains(part.replace, character);
    if (!is_replaced) {
      result += character;
    } else if (!part.is_tidy) {
      // To JavaScript, a character outside the basic plane is two.
      result += c > 0xFFFF ? part.with + part.with : part.with;
    } else if (!follows_replaced) {
      result += part.with;
    }
    follows_replaced = is_replaced;
  });
  return result;
}

std::string rendered(const std::vector<NamePart>& parts, const NameInput& input,
                     std::string_view system) {
  std::string name;
  for (const NamePart& part : parts) {
    std::string text = filled_in(part.text, input, system).value_or("");
    if (part.is_composed) text = composed(text);
    if (part.is_lower_case) text = lower_case(text);
    if (text.find_first_of(part.without_first) == 0) text.erase(0, 1);
    if (part.keep || !part.replace.empty()) text = with_characters_replaced(text, part);
    if (part.is_tidy) text.erase(0, text.find_first_not_of(part.with));
    if (!part.hash.empty()) text = hashed(text, part.hash, part.encoding);
    std::size_t end = 0;
    for (std::size_t count = 0; count < part.length && end < text.size(); ++count)
      end += match::code_point_at(text, end).size;
    if (end < text.size()) text = text.substr(0, end) + rendered(part.if_cut, input, system);
    if (part.is_tidy) text.erase(text.find_last_not_of(part.with) + 1);
    name += text.empty() ? part.if_empty : text;
  }
  return name;
}

NamePart read_name_part(const Setting& setting, std::string_view system) {
  NamePart part;
  if (setting.is_object()) {
    setting.allow_only({"of", "composed", "lower_case", "without_first", "replace", "keep", "with",
                        "tidy", "hash", "encoding", "length", "if_cut", "if_empty"});
    part.text = setting.find("of") ? setting.text("of") : "{path}";
    part.is_composed = holds_on(system, setting, "composed");
    part.is_lower_case = holds_on(system, setting, "lower_case");
    part.without_first = setting.text("without_first");
    part.replace = setting.text("replace");
    if (setting.find("keep")) part.keep = setting.text("keep");
    if (part.keep && !part.replace.empty()) setting.reject(R"(has both "keep" and "replace")");
    if (part.keep || !part.replace.empty()) part.with = setting.at("with").text();
    part.is_tidy = setting.flag("tidy");
    if (const auto hash = setting.find("hash")) part.hash = hash->one_of(name_hashes());
    if (const auto encoding = setting.find("encoding"))
      part.encoding = encoding->one_of({"hex", "base64url"});
    if (const auto length = setting.find("length")) part.length = length->number();
    part.if_cut =
        setting.list("if_cut", [&](const Setting& item) { return read_name_part(item, system); });
    part.if_empty = setting.text("if_empty");
  } else {
    part.text = setting.text();
    if (part.text.find('*') != std::string::npos)
      setting.reject("has a `*`, which must be a part of its own, the first or the last");
  }
  if (!filled_in(part.text, {match::Path::parse("/").value()}, system))
    setting.reject("may use only {path}, {name}, {parent}, {/}, {uri}, {content} and {vscode}");
  return part;
}

}  // namespace

NameRule::NameRule(const Setting& setting, std::string_view system) : system_(system) {
  if (setting.is_object() || setting.is_list()) {
    read(setting);
  } else {
    static const Json ready_made = parse_versioned(kReadyMadeNames);
    std::vector<std::string> names;
    for (const auto& item : ready_made.items()) names.push_back(item.key());
    read(Setting(ready_made).at(setting.one_of(names)));
  }
  const std::string sample = name({match::Path::parse("/a/b").value()});
  if (sample.find_first_of("/\\") != std::string::npos)
    setting.reject("leaves a separator in the name. Replace it, or take a hash");
  if (sample == name({match::Path::parse("/c/d").value()}))
    setting.reject("gives every project the same name");
}

void NameRule::read(const Setting& setting) {
  const std::vector<Setting> items = setting.items();
  for (const Setting& item : items) {
    const bool is_any = !item.is_object() && item.text() == "*";
    if (is_any && &item == &items.front()) {
      has_any_start_ = true;
    } else if (is_any && &item == &items.back()) {
      has_any_end_ = true;
    } else {
      parts_.push_back(read_name_part(item, system_));
    }
  }
}

std::string NameRule::name(const NameInput& input) const {
  return rendered(parts_, input, system_);
}

std::optional<std::size_t> NameRule::find(std::string_view own, std::string_view file_name,
                                          bool any_case) const {
  if (own.size() > file_name.size()) return std::nullopt;
  const std::size_t last = file_name.size() - own.size();
  for (std::size_t at = has_any_end_ ? 0 : last; at <= (has_any_start_ ? last : 0); ++at) {
    const std::string_view there = file_name.substr(at, own.size());
    if (any_case ? equal_ignoring_case(there, own) : there == own) return at;
  }
  return std::nullopt;
}

std::string NameRule::shared_start(const match::Path& project) const {
  const auto is_of_path = [](const NamePart& part) {
    return part.text.find('{') != std::string::npos;
  };
  const auto first = std::ranges::find_if(parts_, is_of_path);
  if (first == parts_.end() || first->text != "{path}" || !first->hash.empty()) return {};
  std::vector<NamePart> start(parts_.begin(), first + 1);
  start.back().if_cut.clear();
  return rendered(start, {project}, system_);
}

bool NameRule::uses(std::string_view placeholder) const {
  return std::ranges::any_of(
      parts_, [&](const NamePart& part) { return part.text.find(placeholder) != part.text.npos; });
}

bool holds_on(std::string_view system, const Setting& parent, const std::string& key) {
  const std::optional<Setting> value = parent.find(key);
  if (!value || value->is_flag()) return parent.flag(key);
  const auto read = [](const Setting& item) { return item.one_of({"linux", "macos", "windows"}); };
  return has_item(parent.list(key, read), system);
}

std::string lower_case(std::string_view text) {
  constexpr char32_t kDottedCapitalI = 0x130;
  std::string lower;
  match::for_each_character(text, [&](char32_t c, auto) {
    match::append_utf8(lower,
                       static_cast<char32_t>(utf8proc_tolower(static_cast<std::int32_t>(c))));
    if (c == kDottedCapitalI) match::append_utf8(lower, 0x307);
  });
  return lower;
}

std::string composed(const std::string& text) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return result ? reinterpret_cast<const char*>(result.get()) : text;
}

}  // namespace paths_align::profile
