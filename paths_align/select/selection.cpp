#include "select/selection.h"

#include <algorithm>
#include <array>

#include "select/location.h"
#include "select/toolchain/survey.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::selection {

bool is_never_scanned(std::string_view name) {
  static constexpr std::array<std::string_view, 7> kNames{
      ".git",     "node_modules", "_playwright",  "SECRET.json",
      kStateName, kConfigName,    kAliasTableName};
  // The commit names its folders on other disks so.
  return name.starts_with(".paths_align-") ||
         std::ranges::any_of(kNames, [&](auto never) { return equal_ignoring_case(name, never); });
}

Selection::Selection(os::FileSystem& fs, const Config& config)
    : include(config.include),
      exclude(config.exclude),
      also(config.also),
      also_patterns(config.also),
      skip_keys(config.skip_keys),
      links(config.links),
      blobs(config.blobs),
      survey(std::make_shared<Survey>(fs)) {
  skip_keys.emplace_back("thinking");  // model providers sign this text
  std::string all = std::string(links ? "links" : "") + (blobs ? "blobs" : "");
  for (const auto* list : {&config.include, &config.exclude, &config.also, &config.skip_keys}) {
    for (const std::string& item : *list) all += escape_bytes(item) + '\t';
    all += '\n';
  }
  fingerprint = hash_of(all);
}

bool Selection::takes(std::string_view key, bool is_folder) const {
  const bool outside = is_also_key(key);
  const std::string_view path = key.substr(outside ? 1 : 0);
  if (std::ranges::any_of(split(path, '/'), is_never_scanned)) return false;
  if (outside) return also.covers(path, is_folder) || (is_folder && also.may_match_below(path));
  for (std::string_view above = path; !above.empty(); above = parent_of(above)) {
    if (exclude.verdict(above, is_folder || above != path).value_or(false)) return false;
  }
  return is_folder || include.covers(path, false);
}

}  // namespace paths_align::selection
