#include "commit/faulty_file_system.h"

#include <algorithm>
#include <stdexcept>

#include "support/files.h"

namespace paths_align::test {

class FaultyFileSystem::Reading final : public os::File {
 public:
  Reading(FaultyFileSystem& fs, std::string path, std::unique_ptr<os::File> file)
      : fs_(fs),
        path_(std::move(path)),
        file_(std::move(file)),
        status_(fs.on_its_disk(path_, file_->status())) {}

  const os::File& real() const { return *file_; }
  const os::Status& status() const override { return status_; }
  bool has_waiting_writer() override { return file_->has_waiting_writer(); }
  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size) override {
    fs_.before_call("read", path_);
    return file_->read(offset, buffer, size);
  }

 private:
  FaultyFileSystem& fs_;
  std::string path_;
  std::unique_ptr<os::File> file_;
  os::Status status_;
};

class FaultyFileSystem::Writing final : public os::NewFile {
 public:
  Writing(FaultyFileSystem& fs, std::string path, std::unique_ptr<os::NewFile> file)
      : fs_(fs), path_(std::move(path)), file_(std::move(file)) {}

  void keep_as_private_as(const std::string& original) override {
    file_->keep_as_private_as(original);
  }
  void append(std::string_view bytes) override {
    fs_.before_call("append", path_);
    file_->append(bytes);
    fs_.inode(path_)->content += bytes;
  }
  void imitate(const os::File& original, std::int64_t modified) override {
    fs_.before_call("imitate", path_);
    file_->imitate(dynamic_cast<const Reading&>(original).real(), modified);
  }
  void close() override {
    fs_.before_call("close", path_);
    file_->close();
    fs_.inode(path_)->modified = fs_.real_.status(path_).modified;
  }

 private:
  FaultyFileSystem& fs_;
  std::string path_;
  std::unique_ptr<os::NewFile> file_;
};

FaultyFileSystem::FaultyFileSystem(const Sandbox& sandbox, Abilities abilities)
    : sandbox_(sandbox), root_(sandbox.root()), abilities_(abilities) {
  for (const auto& [path, item] : sandbox.image()) {
    now_[entry(join(root_, path))] = std::make_shared<Item>(item);
  }
  start_ = now_;
}

std::string FaultyFileSystem::key(const std::string& path) const {
  std::string relative = path.substr(std::min(root_.size() + 1, path.size()));
  std::ranges::replace(relative, '\\', '/');
  return relative;
}

FaultyFileSystem::Entry FaultyFileSystem::entry(const std::string& path) const {
  const std::string relative = key(path);
  return {inode(join(root_, parent_of(relative))), std::string(name_of(relative))};
}

FaultyFileSystem::Inode FaultyFileSystem::inode(const std::string& path) const {
  if (key(path).empty()) return top_;
  const auto found = now_.find(entry(path));
  return found == now_.end() ? nullptr : found->second;
}

bool FaultyFileSystem::is_on_second_disk(const std::string& path) const {
  return !second_disk.empty() && (key(path) + '/').starts_with(second_disk + '/');
}

void FaultyFileSystem::require_one_disk(const std::string& a, const std::string& b) const {
  if (is_on_second_disk(a) == is_on_second_disk(b)) return;
  throw std::logic_error(a + " and " + b + " are on different disks");
}

os::Status FaultyFileSystem::on_its_disk(const std::string& path, os::Status status) const {
  if (is_on_second_disk(path)) ++status.device;
  if (status.type == os::FileType::directory)
    std::tie(status.id, status.born) = sandbox_.identity_of(status);
  return status;
}

void FaultyFileSystem::note(const std::vector<std::pair<std::string, Inode>>& names) {
  Change& change = changes_.emplace_back();
  for (const auto& [path, target] : names) {
    const Entry changed = entry(path);
    change.entries[changed] = now_[changed] = target;
    change.unflushed_folders.insert(changed.first);
    // Until the journal is published, changes only add to folders that the next run deletes.
    const std::string name = key(path);
    change.is_at_stake = change.is_at_stake || name.find(".paths_align") == std::string::npos ||
                         name.ends_with(".pending") || name.ends_with(".done") ||
                         name.ends_with("memory.json");
  }
}

Tree FaultyFileSystem::image(const std::function<bool(const Change&)>& survives) const {
  Entries entries = start_;
  std::set<Inode> torn;
  for (const Change& change : changes_) {
    if (change.is_flushed() || survives(change)) {
      for (const auto& [changed, target] : change.entries) entries[changed] = target;
    } else {
      torn.insert(change.unflushed_content);
    }
  }
  Tree tree;
  const std::function<void(const Inode&, const std::string&)> add = [&](const Inode& folder,
                                                                        const std::string& path) {
    for (auto child = entries.lower_bound({folder, ""});
         child != entries.end() && child->first.first == folder; ++child) {
      if (!child->second) continue;
      Item& item = tree[join(path, child->first.second)] = *child->second;
      if (torn.contains(child->second)) item.content.resize(item.content.size() / 2);
      add(child->second, join(path, child->first.second));
    }
  };
  add(top_, "");
  return tree;
}

std::set<Tree> FaultyFileSystem::crash_images() const {
  std::vector<Tree> images{image([](const Change&) { return true; }),
                           image([](const Change&) { return false; }),
                           image([](const Change& change) { return !change.entries.empty(); })};
  const bool is_at_stake = std::ranges::any_of(
      changes_, [](const Change& change) { return !change.is_flushed() && change.is_at_stake; });
  for (const Change& one : changes_) {
    if (one.is_flushed() || !is_at_stake) continue;
    images.push_back(image([&](const Change& change) { return &change != &one; }));
    images.push_back(image([&](const Change& change) { return &change == &one; }));
  }
  if (const std::optional<std::string> database = read_file(real_, join(root_, kDatabase))) {
    for (Tree& tree : images) tree[kDatabase].content = *database;
  }
  return {images.begin(), images.end()};
}

os::Status FaultyFileSystem::status(const std::string& path) {
  before_call("status", path);
  return on_its_disk(path, real_.status(path));
}

os::Status FaultyFileSystem::target_status(const std::string& path) {
  before_call("target_status", path);
  return on_its_disk(path, real_.target_status(path));
}

std::optional<std::string> FaultyFileSystem::real_path(const std::string& path) {
  before_call("real_path", path);
  return real_.real_path(path);
}

std::vector<os::DirectoryEntry> FaultyFileSystem::list(const std::string& directory) {
  before_call("list", directory);
  std::vector<os::DirectoryEntry> entries = real_.list(directory);
  std::ranges::sort(entries, {}, &os::DirectoryEntry::name);  // the Nth call is the same each time
  return entries;
}

std::string FaultyFileSystem::read_link(const std::string& path) {
  before_call("read_link", path);
  return real_.read_link(path);
}

std::unique_ptr<os::File> FaultyFileSystem::open(const std::string& path) {
  before_call("open", path);
  return std::make_unique<Reading>(*this, path, real_.open(path));
}

std::unique_ptr<os::File> FaultyFileSystem::open_unshared(const std::string& path) {
  before_call("open_unshared", path);
  return std::make_unique<Reading>(*this, path, real_.open_unshared(path));
}

void FaultyFileSystem::check_writable(const std::string& directory) {
  before_call("check_writable", directory);
  real_.check_writable(directory);
}

bool FaultyFileSystem::may_assign(std::uint32_t owner, std::optional<std::uint32_t> group) {
  return real_.may_assign(owner, group);
}

std::unique_ptr<os::NewFile> FaultyFileSystem::create(const std::string& path,
                                                      bool for_folder_owner) {
  before_call("create", path);
  auto file = std::make_unique<Writing>(*this, path, real_.create(path, for_folder_owner));
  note({{path, std::make_shared<Item>()}});
  changes_.push_back({.unflushed_content = inode(path)});
  return file;
}

bool FaultyFileSystem::create_directory(const std::string& path) {
  before_call("create_directory", path);
  if (!real_.create_directory(path)) return false;
  const os::Status made = real_.status(path);
  note({{path, std::make_shared<Item>(Item{made.type, "", made.modified, {made.id, made.born}})}});
  return true;
}

void FaultyFileSystem::create_link(const std::string& path, const std::string& target,
                                   const os::Status& original) {
  before_call("create_link", path);
  real_.create_link(path, target, original);
  note({{path, std::make_shared<Item>(Item{os::FileType::link, target, original.modified})}});
}

bool FaultyFileSystem::hard_link(const std::string& existing, const std::string& path) {
  before_call("hard_link", path);
  require_one_disk(existing, path);
  if (abilities_ == Abilities::neither || !real_.hard_link(existing, path)) return false;
  note({{path, inode(existing)}});
  return true;
}

void FaultyFileSystem::rename(const std::string& from, const std::string& to) {
  before_call("rename", to);
  require_one_disk(from, to);
  real_.rename(from, to);
  note({{to, inode(from)}, {from, nullptr}});
}

bool FaultyFileSystem::rename_unless_taken(const std::string& from, const std::string& to) {
  before_call("rename_unless_taken", to);
  require_one_disk(from, to);
  if (!real_.rename_unless_taken(from, to)) return false;
  note({{to, inode(from)}, {from, nullptr}});
  return true;
}

void FaultyFileSystem::append_to(const std::string& path, std::string_view bytes) {
  before_call("append_to", path);
  real_.append_to(path, bytes);
  inode(path)->content += bytes;
}

void FaultyFileSystem::exchange(const std::string& a, const std::string& b) {
  before_call("exchange", b);
  if (abilities_ != Abilities::exchange)
    throw os::Error(os::Cause::unsupported, "exchange", b, "not here");
  require_one_disk(a, b);
  real_.exchange(a, b);
  note({{a, inode(b)}, {b, inode(a)}});
}

void FaultyFileSystem::remove(const std::string& path) {
  before_call("remove", path);
  real_.remove(path);
  if (inode(path)) note({{path, nullptr}});
}

// The strictest reading: only what is named becomes safe, and a rename only with both its folders.
void FaultyFileSystem::flush(const std::vector<std::string>& files,
                             const std::vector<std::string>& directories) {
  before_call("flush", "");
  if (flushes_++ == ignored_flush) return;
  std::vector<std::string> paths = files;
  paths.insert(paths.end(), directories.begin(), directories.end());
  for (const std::string& path : paths) {
    require_one_disk(paths.front(), path);
    const Inode flushed = inode(path);
    for (Change& change : changes_) {
      change.unflushed_folders.erase(flushed);
      if (change.unflushed_content == flushed) change.unflushed_content.reset();
    }
  }
}

std::unique_ptr<os::Lock> FaultyFileSystem::try_lock(const std::string& path) {
  before_call("try_lock", path);
  return real_.try_lock(path);
}

}  // namespace paths_align::test
