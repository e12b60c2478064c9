#include "select/toolchain/checksums.h"

#include <algorithm>
#include <array>
#include <span>

#include "match/ascii.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::selection {
namespace {

bool is_hex(char c) { return match::hex_at({&c, 1}, 0, 1) >= 0; }

constexpr std::array<std::string_view, 9> kSignatures{
    ".sig", ".asc", ".sign", ".minisig", ".p7s", ".sigstore", ".sigstore.json", ".tsr", ".ots"};
constexpr std::array<std::string_view, 4> kIndexes{".idx", ".index", ".fai", ".offsets"};

// The name of the file that one of this name belongs to. Empty if it has none of these endings.
std::string_view name_before(std::string_view name, std::span<const std::string_view> endings) {
  for (const std::string_view ending : endings) {
    // Every file's name is asked, and its last byte is the quickest way to say no.
    if (name.ends_with(ending.back()) && name.ends_with(ending))
      return name.substr(0, name.size() - ending.size());
  }
  return {};
}

// Hadoop and Spark refuse to read `a.csv` unless it fits `.a.csv.crc`.
std::string_view name_in_crc(std::string_view name) {
  constexpr std::array<std::string_view, 1> kCrc{".crc"};
  return name.starts_with('.') ? name_before(name.substr(1), kCrc) : "";
}

bool is_sfv(std::string_view name) { return ends_with_ignoring_case(name, ".sfv"); }

// The path in a line `DIGEST  path` or `DIGEST *path`. Empty for any other line.
std::string_view path_after_digest(std::string_view line) {
  const std::size_t digits = match::skip_while(line, 0, is_hex);
  if (digits < 32 || match::byte_at(line, digits) != ' ') return {};
  return line.substr(std::min(line.find_first_not_of(" *", digits), line.size()));
}

// The path in SFV's line `path CRC`.
std::string_view path_before_crc(std::string_view line) {
  return line.substr(0, line.find_last_not_of(' ', line.rfind(' ')) + 1);
}

// The path in the line `CRC SIZE path` of POSIX's cksum. Empty for any other line.
std::string_view path_after_crc_and_size(std::string_view line) {
  for (int field = 0; field < 2; ++field) {
    if (!to_number<std::uint64_t>(take_until(line, ' '))) return {};
  }
  return line;
}

std::string listed_path(std::string_view list_name, std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  std::string path(is_sfv(list_name) ? path_before_crc(line) : path_after_digest(line));
  // In a manifest, two numbers may as well be an id and a size.
  if (path.empty() && contains(match::lowered(list_name), "sum"))
    path = path_after_crc_and_size(line);
  std::ranges::replace(path, '\\', '/');
  return path.starts_with("./") ? path.substr(2) : path;
}

// Each run of base 64 that is as long as a digest, spelled as base64url_of() would.
std::vector<std::pair<Digest, std::string>> base64_digests(std::string_view line) {
  const auto is_digit = [](char c) { return match::is_alnum(c) || c == '+' || c == '/'; };
  std::vector<std::pair<Digest, std::string>> found;
  for (std::size_t at = 0, end = 0; at < line.size(); at = end + 1) {
    end = match::skip_while(line, at, is_digit);
    const std::size_t hex_digits = (end - at) * 6 / 8 * 2;
    if (!is_digest_size(hex_digits)) continue;
    found.emplace_back(static_cast<Digest>(hex_digits),
                       replaced(replaced(line.substr(at, end - at), "+", "-"), "/", "_"));
  }
  return found;
}

}  // namespace

std::vector<std::string_view> hex_runs(std::string_view text, std::size_t least) {
  std::vector<std::string_view> runs;
  for (std::size_t at = 0, end = 0; at + least <= text.size(); at = end + 1) {
    end = match::skip_while(text, at, is_hex);
    if (end - at >= least) runs.push_back(text.substr(at, end - at));
  }
  return runs;
}

bool Checksums::may_be_in(std::string_view name) {
  static constexpr std::array<std::string_view, 7> kWords{
      "sha", "md", "hashes", "digest", "digests", "manifest", "integrity"};
  for (std::size_t at = 0, end = 0; at < name.size(); at = end + 1) {
    end = match::skip_while(name, at, match::is_letter);
    const std::string_view word = name.substr(at, end - at);
    if (word.size() < 2) continue;
    const bool needs_digit = word.size() <= 3;  // as in sha256 and md5
    const auto is_it = [word](std::string_view known) { return equal_ignoring_case(word, known); };
    if (ends_with_ignoring_case(word, "sum") || ends_with_ignoring_case(word, "sums") ||
        ((!needs_digit || match::is_digit(match::byte_at(name, end))) &&
         std::ranges::any_of(kWords, is_it))) {
      return true;
    }
  }
  // What stores, data sets and web sites call their table of contents.
  static constexpr std::array<std::string_view, 8> kContents{
      "index.json", "catalog.json", "inventory.json", "datapackage.json",
      "Release",    "InRelease",    "index.html",     "ngsw.json"};
  return has_item(kContents, name) || is_sfv(name) || !name_before(name, kSignatures).empty() ||
         !name_before(name, kIndexes).empty() || !name_in_crc(name).empty();
}

bool Checksums::may_hide_in(std::string_view name) {
  static constexpr std::array<std::string_view, 5> kEndings{".txt", ".lst", ".list", ".hash",
                                                            ".chk"};
  return !name_before(name, kEndings).empty();
}

std::string_view Checksums::kept_in(std::string_view folder) {
  if (folder == "_CodeSignature") return "CodeResources";
  if (folder == "META-INF") return "MANIFEST.MF";
  return folder == "DEBIAN" ? "md5sums" : "";
}

void Checksums::add(std::string_view name, const std::function<std::string()>& its_text) {
  if (const auto file = name_before(name, kSignatures); !file.empty()) signed_.emplace(file);
  if (const auto file = name_before(name, kIndexes); !file.empty()) {
    indexed_.emplace(file);
    return;
  }
  if (const auto file = name_in_crc(name); !file.empty()) {
    listed_.emplace(file);
    return;
  }
  add_list(name, its_text(), true);
}

void Checksums::add_list(std::string_view name, std::string text, bool is_surely_one) {
  // PowerShell saves a list as UTF-16, or with a byte order mark.
  std::erase(text, '\0');
  text.erase(0, match::skip_while(text, 0, [](char c) { return !match::is_ascii(c); }));
  constexpr std::size_t kStart = 1024;
  if (!is_surely_one && hex_runs(std::string_view(text).substr(0, kStart), 32).empty()) return;
  List list{.name = std::string(name)};
  for (const std::string_view line : split(text, '\n')) {
    std::string path = listed_path(name, line);
    if (is_surely_one && !path.empty() && !match::is_separator(path[0])) {
      listed_.insert(std::move(path));
      continue;
    }
    for (const std::string_view run : hex_runs(line, 32)) {
      if (!is_digest_size(run.size())) continue;
      list.digests.insert(match::lowered(run));
      list.kinds.insert(static_cast<Digest>(run.size()));
    }
    for (auto& [kind, digits] : base64_digests(line)) {
      list.digests.insert(std::move(digits));
      list.kinds.insert(kind);
    }
  }
  std::ranges::replace(text, '\\', '/');
  list.text = std::move(text);
  if (!list.digests.empty()) other_lists_.push_back(std::move(list));
}

bool Checksums::lists(std::string_view path,
                      const std::function<std::string(Digest)>& its_digest) const {
  const auto covers = [&](const List& list) {
    const auto has_digest = [&](Digest kind) {
      const std::string hex = its_digest(kind);
      return list.digests.contains(hex) || list.digests.contains(base64url_of(hex));
    };
    // A name beyond ASCII may be spelled with escapes, and `a.csv.sha256` need not spell it at all.
    return std::ranges::any_of(list.kinds, has_digest) &&
           (list.name.starts_with(path) || !std::ranges::all_of(path, match::is_ascii) ||
            contains(list.text, path));
  };
  return listed_.contains(path) || std::ranges::any_of(other_lists_, covers);
}

}  // namespace paths_align::selection
