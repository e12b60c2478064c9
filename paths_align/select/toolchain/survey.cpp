#include "select/toolchain/survey.h"

#include <algorithm>
#include <set>

#include "match/path.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::selection {
namespace {

constexpr std::uint64_t kLargestList = 64 << 20;
// Texts that may be lists are read only if they are few and small, as those of a data set are not.
constexpr std::ptrdiff_t kMostHiddenLists = 32;
constexpr std::uint64_t kLargestHiddenList = 4 << 20;

std::string_view first_name_of(std::string_view path) { return take_until(path, '/'); }

// What is closed to us, or gone, says nothing.
template <typename Look>
void look_if_open(Look look) {
  try {
    look();
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::denied && error.cause() != os::Cause::missing) throw;
  }
}

}  // namespace

const Survey::Knowledge& Survey::knowledge() {
  if (is_loaded_) return knowledge_;
  const std::scoped_lock lock(mutex_);
  if (is_loaded_) return knowledge_;
  knowledge_.toolchains = load_toolchains(fs_);
  for (const Toolchain& toolchain : knowledge_.toolchains) {
    for (const std::string& ending : toolchain.named) knowledge_.names.insert(name_of(ending));
    if (!toolchain.has_folder()) {
      knowledge_.anywhere.toolchains.push_back(&toolchain);
    } else if (toolchain.named.empty()) {
      knowledge_.names.insert(first_name_of(toolchain.holds.front()));
    }
  }
  is_loaded_ = true;
  return knowledge_;
}

bool Survey::is_telling(std::string_view name) {
  return knowledge().names.contains(name) || Checksums::may_be_in(name) ||
         Checksums::may_hide_in(name) || !Checksums::kept_in(name).empty();
}

void Survey::note_walk(const std::string& top, const std::vector<std::string>& telling) {
  const std::scoped_lock lock(mutex_);
  walked_ = top;
  nearest_.clear();
  telling_.insert(top);
  for (const std::string& path : telling) {
    telling_.insert(join(top, path));
    telling_.insert(join(top, parent_of(path)));
  }
}

std::vector<Survey::Above> Survey::above(std::string_view file) {
  std::vector<Above> found;
  found.reserve(8);
  for (const Folder* folder = nearest(parent_of(file)); folder != nullptr; folder = folder->outer)
    found.push_back(
        {file.substr(0, folder->path_size), file.substr(folder->path_size + 1), folder});
  found.push_back({"", name_of(file), &knowledge().anywhere});
  return found;
}

// The folder at or above `path` that has anything to say. Null if there is none.
const Survey::Folder* Survey::nearest(std::string_view path) {
  if (path.size() <= 1) return nullptr;
  std::unique_lock lock(mutex_);
  const bool is_walked = !walked_.empty() && is_at_or_below(path, walked_);
  if (is_walked && telling_.size() == 1) path = path.substr(0, walked_.size());  // as is usual
  if (const auto known = nearest_.find(path); known != nearest_.end()) return known->second;
  const bool is_silent = is_walked && !telling_.contains(path);
  // Two threads may read one folder, which is cheaper than that all wait for the disk.
  lock.unlock();
  const Folder* found = nearest(parent_of(path));
  Folder folder = is_silent ? Folder() : read(std::string(path));
  folder.path_size = path.size();
  folder.outer = found;
  lock.lock();
  if (!folder.toolchains.empty() || !folder.checksums.empty())
    found = &folders_.emplace_back(std::move(folder));
  return nearest_.try_emplace(std::string(path), found).first->second;
}

Survey::Folder Survey::read(const std::string& path) {
  const Knowledge& known = knowledge();
  Folder folder;
  const std::optional<match::Path> whole = match::Path::parse(path + '/');
  if (!whole) return folder;  // the host of a share
  std::vector<os::DirectoryEntry> entries;
  look_if_open([&] { entries = fs_.list(whole->text()); });
  const auto text_of = [&](const std::string& relative, std::uint64_t largest = kLargestList) {
    std::string text;
    look_if_open([&] {
      const std::string file = whole->joined(relative).text();
      const os::Status status = fs_.status(file);
      if (status.type != os::FileType::file || status.is_placeholder || status.size > largest)
        return;
      // What the calling program has open, such as its manifest.db, must not hold up other files.
      const bool may_open = os::answer_or(false, [&] {
        require_closed_here(file);
        return true;
      });
      if (may_open) text = read_file(fs_, file).value_or("");
    });
    return text;
  };
  std::set<std::string_view> markers;
  const bool has_few_texts = std::ranges::count_if(entries, Checksums::may_hide_in,
                                                   &os::DirectoryEntry::name) <= kMostHiddenLists;
  for (const auto& entry : entries) {
    if (known.names.contains(entry.name)) markers.insert(entry.name);
    if (entry.type == os::FileType::file && Checksums::may_be_in(entry.name)) {
      folder.checksums.add(entry.name, [&] { return text_of(entry.name); });
    } else if (has_few_texts && Checksums::may_hide_in(entry.name)) {
      const auto text = [&] { return text_of(entry.name, kLargestHiddenList); };
      folder.checksums.add_hidden(entry.name, os::answer_or(std::string(), text));
    }
    const std::string_view inner = Checksums::kept_in(entry.name);
    if (entry.type == os::FileType::directory && !inner.empty())
      folder.checksums.add(inner, [&] { return text_of(join(entry.name, inner)); });
  }

  const std::string slashed = with_slashes(path);
  const auto ends_path = [&](const std::string& ending) { return slashed.ends_with('/' + ending); };
  const auto exists = [&](const std::string& relative) {
    bool is_there = false;
    look_if_open([&] { is_there = fs_.exists(whole->joined(relative).text()); });
    return is_there;
  };
  const auto says = [&](const std::pair<std::string, std::string>& sign) {
    return contains(text_of(sign.first), sign.second);
  };
  for (const Toolchain& toolchain : known.toolchains) {
    if (!toolchain.has_folder()) continue;
    const bool may_be_it = toolchain.named.empty()
                               ? markers.contains(first_name_of(toolchain.holds.front()))
                               : std::ranges::any_of(toolchain.named, ends_path);
    if (may_be_it && std::ranges::all_of(toolchain.holds, exists) &&
        std::ranges::all_of(toolchain.says, says)) {
      folder.toolchains.push_back(&toolchain);
    }
  }
  return folder;
}

}  // namespace paths_align::selection
