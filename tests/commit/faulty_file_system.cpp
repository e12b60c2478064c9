#include "commit/faulty_file_system.h"

#include <algorithm>

#include "support/files.h"

namespace paths_align::test {

class FaultyFileSystem::Reading final : public os::File {
 public:
  Reading(FaultyFileSystem& fs, std::string path, std::unique_ptr<os::File> file)
      : fs_(fs), path_(std::move(path)), file_(std::move(file)) {}

  const os::File& real() const { return *file_; }
  const os::Status& status() const override { return file_->status(); }
  bool has_waiting_writer() override { return file_->has_waiting_writer(); }
  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size) override {
    fs_.before_call("read", path_);
    return file_->read(offset, buffer, size);
  }

 private:
  FaultyFileSystem& fs_;
  std::string path_;
  std::unique_ptr<os::File> file_;
};

class FaultyFileSystem::Writing final : public os::NewFile {
 public:
  Writing(FaultyFileSystem& fs, std::string path, std::unique_ptr<os::NewFile> file)
      : fs_(fs), path_(std::move(path)), file_(std::move(file)) {}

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
  }

 private:
  FaultyFileSystem& fs_;
  std::string path_;
  std::unique_ptr<os::NewFile> file_;
};

FaultyFileSystem::FaultyFileSystem(const Sandbox& sandbox, Abilities abilities)
    : root_(sandbox.root()), abilities_(abilities) {
  for (const auto& [path, item] : sandbox.image()) start_[path] = std::make_shared<Item>(item);
  now_ = start_;
}

std::string FaultyFileSystem::key(const std::string& path) const {
  std::string relative = path.substr(std::min(root_.size() + 1, path.size()));
  std::ranges::replace(relative, '\\', '/');
  return relative;
}

void FaultyFileSystem::note(const std::vector<std::pair<std::string, Inode>>& names) {
  Change& change = changes_.emplace_back();
  for (const auto& [path, target] : names) {
    change.names[key(path)] = now_[key(path)] = target;
    change.unflushed_folders.emplace(parent_of(key(path)));
  }
}

Tree FaultyFileSystem::image(const std::function<bool(const Change&)>& survives) const {
  Names names = start_;
  std::set<Inode> torn;
  for (const Change& change : changes_) {
    if (change.is_flushed() || survives(change)) {
      for (const auto& [path, target] : change.names) names[path] = target;
    } else {
      torn.insert(change.unflushed_content);
    }
  }
  Tree tree;
  for (const auto& [path, target] : names) {
    const std::string folder(parent_of(path));
    if (!target || (!folder.empty() && !tree.contains(folder))) continue;
    Item& item = tree[path] = *target;
    if (torn.contains(target)) item.content.resize(item.content.size() / 2);
  }
  return tree;
}

std::set<Tree> FaultyFileSystem::crash_images() const {
  std::vector<Tree> images{image([](const Change&) { return true; }),
                           image([](const Change&) { return false; }),
                           image([](const Change& change) { return !change.names.empty(); })};
  // Until the journal is published, changes only add to a folder that the next run deletes.
  const bool is_at_stake = std::ranges::any_of(changes_, [](const Change& change) {
    return !change.is_flushed() && std::ranges::any_of(change.names, [](const auto& name) {
      return !name.first.starts_with("workspace/.paths_align/") || name.first.ends_with("ing") ||
             name.first == kMemory;
    });
  });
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
  return real_.status(path);
}

os::Status FaultyFileSystem::target_status(const std::string& path) {
  before_call("target_status", path);
  return real_.target_status(path);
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

bool FaultyFileSystem::can_imitate(const os::Status& original, const os::Status& folder) {
  return real_.can_imitate(original, folder);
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
  note({{path, std::make_shared<Item>(Item{os::FileType::directory})}});
  return true;
}

void FaultyFileSystem::create_link(const std::string& path, const std::string& target,
                                   const os::Status& original) {
  before_call("create_link", path);
  real_.create_link(path, target, original);
  note({{path, std::make_shared<Item>(Item{os::FileType::link, target})}});
}

bool FaultyFileSystem::hard_link(const std::string& existing, const std::string& path) {
  before_call("hard_link", path);
  if (abilities_ == Abilities::neither || !real_.hard_link(existing, path)) return false;
  note({{path, inode(existing)}});
  return true;
}

void FaultyFileSystem::rename(const std::string& from, const std::string& to) {
  before_call("rename", to);
  real_.rename(from, to);
  note({{to, inode(from)}, {from, nullptr}});
}

bool FaultyFileSystem::rename_unless_taken(const std::string& from, const std::string& to) {
  before_call("rename_unless_taken", to);
  if (!real_.rename_unless_taken(from, to)) return false;
  note({{to, inode(from)}, {from, nullptr}});
  return true;
}

void FaultyFileSystem::append_to(const std::string& path, std::string_view bytes) {
  before_call("append_to", path);
  real_.append_to(path, bytes);
}

void FaultyFileSystem::exchange(const std::string& a, const std::string& b) {
  before_call("exchange", b);
  if (abilities_ != Abilities::exchange)
    throw os::Error(os::Cause::unsupported, "exchange", b, "not here");
  real_.exchange(a, b);
  note({{a, inode(b)}, {b, inode(a)}});
}

void FaultyFileSystem::remove(const std::string& path) {
  before_call("remove", path);
  real_.remove(path);
  if (now_[key(path)]) note({{path, nullptr}});
}

// The strictest reading: only what is named becomes safe, and a rename only with both its folders.
void FaultyFileSystem::flush(const std::vector<std::string>& files,
                             const std::vector<std::string>& directories) {
  before_call("flush", "");
  if (flushes_++ == ignored_flush) return;
  for (Change& change : changes_) {
    for (const std::string& directory : directories) change.unflushed_folders.erase(key(directory));
    for (const std::string& file : files) {
      if (change.unflushed_content == inode(file)) change.unflushed_content.reset();
    }
  }
}

std::unique_ptr<os::Lock> FaultyFileSystem::try_lock(const std::string& path) {
  before_call("try_lock", path);
  return real_.try_lock(path);
}

}  // namespace paths_align::test
