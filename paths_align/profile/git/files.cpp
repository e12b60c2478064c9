#include "profile/git/files.h"

#include <algorithm>

#include "select/location.h"
#include "store/git/config.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::profile::git {
namespace {

constexpr std::uint64_t kLargestFile = 4 << 20;

}  // namespace

std::vector<Value> config_values(std::string_view config) {
  std::vector<Value> values;
  for (store::git::Part& part : store::git::read_config(config)) {
    if (part.kind == store::git::Part::setting)
      values.push_back({std::move(part.key), part.value.text(), part.begin, part.end});
  }
  return values;
}

std::string config_spelling(std::string_view text) {
  const std::string spelled =
      replaced(replaced(store::text::escaped(text, "\\\""), "\n", "\\n"), "\t", "\\t");
  const bool needs_quotes = text.find_first_of("#;\r") != std::string_view::npos ||
                            text.starts_with(' ') || text.ends_with(' ');
  return needs_quotes ? '"' + spelled + '"' : spelled;
}

std::vector<Value> line_values(std::string_view content, std::string_view prefix) {
  std::vector<Value> values;
  for (std::size_t begin = 0; begin < content.size();) {
    const std::size_t end = std::min(content.find('\n', begin), content.size());
    std::string_view line = content.substr(begin, end - begin);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.starts_with(prefix) && line.size() > prefix.size()) {
      values.push_back({"", std::string(line.substr(prefix.size())), begin + prefix.size(),
                        begin + line.size()});
    }
    begin = end + 1;
  }
  return values;
}

std::optional<std::string> read_small_file(os::FileSystem& fs, const match::Path& path,
                                           bool may_download) {
  if (!selection::is_native(path)) return std::nullopt;
  const os::Status status = fs.status(path.text());
  if (status.type != os::FileType::file || status.size > kLargestFile) return std::nullopt;
  return status.is_placeholder && !may_download ? std::nullopt : read_file(fs, path.text());
}

std::vector<match::Path> subfolders(os::FileSystem& fs, const match::Path& folder) {
  std::vector<match::Path> folders;
  if (!fs.is_folder(folder.text())) return folders;
  for (const os::DirectoryEntry& entry : fs.list(folder.text())) {
    if (entry.type == os::FileType::directory) folders.push_back(folder.joined(entry.name));
  }
  std::ranges::sort(folders, {}, &match::Path::text);
  return folders;
}

match::Path resolve(const match::Path& base, std::string_view stored) {
  const std::optional<match::Path> absolute = match::Path::parse(stored);
  return absolute ? *absolute : base.joined(stored);
}

}  // namespace paths_align::profile::git
