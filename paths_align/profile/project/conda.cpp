#include "profile/project/conda.h"

#include <algorithm>

#include "match/ascii.h"
#include "plan/fault.h"
#include "store/binary/binary_store.h"
#include "support/files.h"
#include "support/json_file.h"

namespace paths_align::profile::conda {
namespace {

using Patches = std::map<std::size_t, Splice>;

// What conda-build and rattler-build leave. mamba does not record it.
constexpr std::size_t kUsualRoom = 255;

std::string text_at(const Json& entry, const char* key) {
  return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : "";
}

bool is_binary(os::FileSystem& fs, const std::string& path) {
  store::Input input(fs);
  bool answer = false;
  plan::fault_of([&] {
    if (fs.status(path).is_placeholder) return;
    input.open_file(path);
    answer = store::binary::claims(input);
  });
  return answer;
}

void read_record(os::FileSystem& fs, const match::Path& project, const std::string& record,
                 std::map<std::string, Installed>& found) {
  const Json json =
      Json::parse(read_file(fs, join(project.text(), record)).value_or(""), nullptr, false);
  if (!json.contains("paths_data") || !json["paths_data"].contains("paths")) return;
  const std::string environment(parent_of(parent_of(record)));
  for (const Json& entry : json["paths_data"]["paths"]) {
    const std::string placeholder = text_at(entry, "prefix_placeholder");
    const std::string in_package = text_at(entry, "sha256");
    Installed file{environment, record, text_at(entry, "sha256_in_prefix")};
    const bool was_changed =
        !in_package.empty() && !file.digest.empty() && in_package != file.digest;
    if ((placeholder.empty() && !was_changed) || text_at(entry, "path_type") == "softlink")
      continue;
    const std::string path = join(environment, text_at(entry, "_path"));
    const std::string mode = text_at(entry, "file_mode");
    if (mode.empty() ? is_binary(fs, join(project.text(), path)) : mode == "binary")
      file.room = placeholder.empty() ? kUsualRoom : placeholder.size();
    found[path] = std::move(file);
  }
}

// macOS refuses to run a program that has changed since it was signed.
bool is_mach_o(std::string_view content) {
  return content.starts_with("\xCF\xFA\xED\xFE") || content.starts_with("\xCA\xFE\xBA\xBE");
}

bool has_prefix_at(std::string_view text, std::size_t at, std::string_view prefix) {
  return text.substr(at).starts_with(prefix) &&
         !match::is_portable(match::byte_at(text, at + prefix.size()));
}

// Nothing if a string lacks the padding that the installer would have left.
std::optional<Patches> patches_for(std::string_view content, std::size_t room,
                                   const std::string& from, const std::string& to) {
  const auto next_from = [&](std::size_t at) {
    const auto is_old = [&] {
      return has_prefix_at(content, at, from) &&
             (to.size() < from.size() || !has_prefix_at(content, at, to));
    };
    for (at = content.find(from, at); at != content.npos && !is_old();)
      at = content.find(from, at + 1);
    return at;
  };
  Patches patches;
  for (std::size_t at = next_from(0); at != content.npos;) {
    const std::size_t end = content.find('\0', at);
    if (end == content.npos || std::max(from.size(), to.size()) > room) return std::nullopt;
    const std::size_t begin = at;
    Splice& patch = patches[begin];
    std::size_t padding = 0;
    while (at < end) {
      const std::size_t rest = at + from.size();
      at = next_from(rest);
      patch.text.append(to).append(content.substr(rest, std::min(at, end) - rest));
      padding += room - from.size();
    }
    if (std::min(content.find_first_not_of('\0', end), content.size()) <= end + padding)
      return std::nullopt;
    patch.text.resize(std::max(patch.text.size(), end - begin), '\0');
    patch.end = begin + patch.text.size();
  }
  return patches;
}

}  // namespace

bool is_record(std::string_view path) {
  return path.ends_with(".json") && name_of(parent_of(path)) == "conda-meta";
}

std::map<std::string, Installed> find_installed(os::FileSystem& fs, const match::Path& project,
                                                const ProjectFiles& files) {
  std::map<std::string, Installed> found;
  for (const ProjectFiles::File& file : files.files) {
    if (!file.is_link && is_record(file.path))
      plan::fault_of([&] { read_record(fs, project, file.path, found); });
  }
  return found;
}

SplicedFile patch(std::string content, const Installed& file, const Relocation& relocation) {
  SplicedFile patched{std::move(content)};
  if (is_mach_o(patched.content)) return patched;
  for (const Move& move : relocation.moves()) {
    auto patches =
        patches_for(patched.content, file.room, move.from.joined(file.environment).text(),
                    move.to.joined(file.environment).text());
    if (patches) patched.splices = std::move(*patches);
    if (!patches || !patched.splices.empty()) break;
  }
  // Half a repair would hide that the file must be installed again.
  if (store::binary::holds_old_path(patched.result(), relocation.matcher()))
    patched.splices.clear();
  return patched;
}

}  // namespace paths_align::profile::conda
