#include "commit/sandbox.h"

#include <sqlite3.h>

#include <filesystem>
#include <memory>
#include <random>

#include "match/path.h"
#include "os/process.h"
#include "support/files.h"

namespace paths_align::test {
namespace {

using os::FileType;

os::FileSystem& fs() { return os::native_file_system(); }

std::string native(const std::string& path) { return match::Path::parse(path).value().text(); }

std::string in_json(const std::string& path) {
  std::string text = "\"";
  for (const char c : native(path)) text.append(c == '\\' ? 2 : 1, c);
  return text + "\"";
}

// Returns the text of every row.
std::string query(const std::string& path, const std::string& sql) {
  sqlite3* handle = nullptr;
  sqlite3_open(path.c_str(), &handle);
  const std::unique_ptr<sqlite3, int (*)(sqlite3*)> database(handle, sqlite3_close);
  std::string rows;
  const auto add_row = [](void* text, int /*count*/, char** values, char** /*names*/) {
    *static_cast<std::string*>(text) += values[0];
    return 0;
  };
  if (sqlite3_exec(handle, sql.c_str(), add_row, &rows, nullptr) != SQLITE_OK) {
    throw std::runtime_error(sqlite3_errmsg(handle));
  }
  return rows;
}

}  // namespace

Sandbox::Sandbox(bool all_stores) : all_stores_(all_stores) {
  // Flushing is simulated, so memory serves as well as a disk, and is much faster.
  const bool has_shm = !os::is_windows() && std::filesystem::is_directory("/dev/shm");
  const std::u8string temp =
      has_shm ? u8"/dev/shm" : std::filesystem::temp_directory_path().u8string();
  folder_ = native(std::string(temp.begin(), temp.end()) + "/paths_align-" +
                   std::to_string(std::random_device()()));
  root_ = sibling("first");
  fs().create_directory(folder_);
  fs().create_directory(root_);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(std::u8string(folder_.begin(), folder_.end()), ignored);
}

std::string Sandbox::sibling(const std::string& name) const { return native(join(folder_, name)); }

Options Sandbox::options() const { return {.root = root_, .jobs = 1}; }

void Sandbox::move_to(const std::string& name) {
  const Tree everything = image();
  remove_tree(fs(), root_, 1);
  root_ = sibling(name);
  fs().create_directory(root_);
  restore(everything);
}

Tree Sandbox::documents(const std::string& photos) const {
  const std::string paths =
      "[" + in_json(root_ + "/src") + "," + in_json(sibling(photos) + "/a.png") + "]";
  const std::string dialogue =
      "{\"path\":" + in_json(root_ + "/workspace/agents/a/d") + ",\"seen\":" + paths + "}";
  Tree tree{{"workspace/agents/a/d/dialogue.json", {.content = dialogue}},
            {kStep, {.content = paths}},
            {"workspace/plan.json", {.content = paths}}};
  if (!all_stores_) return tree;
  tree[".paths_align.json"].content =
      R"({"include": ["*.json*", "*.db"], "also": ["/editor.json"], "links": true})";
  tree["editor.json"].content = paths;
  tree[kLog].content = "1\n" + paths + "\n";
  tree[kDatabase].content = paths;
  if (!os::is_windows()) tree["workspace/latest"] = {FileType::link, root_ + "/src"};
  return tree;
}

Tree Sandbox::user_files() const {
  Tree tree = image();
  std::erase_if(tree, [](const auto& item) {
    return item.second.type == FileType::directory ||
           item.first.find(".paths_align/") != std::string::npos ||
           item.first.find(".paths_align-staging") != std::string::npos;
  });
  if (tree.contains(kDatabase)) tree[kDatabase].content = sql("SELECT v FROM t");
  return tree;
}

void Sandbox::create(const Tree& documents) {
  Tree tree = documents;
  tree.erase(kDatabase);
  for (const auto& document : documents) {
    for (auto folder = parent_of(document.first); !folder.empty(); folder = parent_of(folder)) {
      tree[std::string(folder)] = {FileType::directory};
    }
  }
  restore(tree);
  if (!documents.contains(kDatabase)) return;
  query(join(root_, kDatabase),
        "PRAGMA page_size=512; PRAGMA journal_mode=WAL; CREATE TABLE t(v TEXT);"
        "INSERT INTO t VALUES('" +
            documents.at(kDatabase).content + "')");
}

void Sandbox::write(const std::string& path, const std::string& content) const {
  write_file(fs(), join(root_, path), content);
}

void Sandbox::append(const std::string& path, const std::string& content) const {
  fs().append_to(join(root_, path), content);
}

std::string Sandbox::sql(const std::string& statement) const {
  return query(join(root_, kDatabase), statement);
}

void Sandbox::read_tree(const std::string& folder, Tree& tree) const {
  for (const auto& [name, type, is_placeholder] : fs().list(join(root_, folder))) {
    const std::string path = join(folder, name);
    const os::Status status = fs().status(join(root_, path));
    Item& item = tree[path] = {type, "", status.modified, identity_of(status)};
    if (type == FileType::directory) read_tree(path, tree);
    if (type == FileType::file) item.content = read_all(*fs().open(join(root_, path)));
    if (type == FileType::link) item.content = fs().read_link(join(root_, path));
  }
}

Identity Sandbox::identity_of(const os::Status& folder) const {
  const auto found = restored_.find({folder.id, folder.born});
  return found != restored_.end() ? found->second : Identity{folder.id, folder.born};
}

Tree Sandbox::image() const {
  Tree tree;
  read_tree("", tree);
  return tree;
}

void Sandbox::restore(const Tree& image) const {
  for (const os::DirectoryEntry& entry : fs().list(root_))
    remove_tree(fs(), join(root_, entry.name), 1);
  for (const auto& [path, item] : image) {
    if (item.type == FileType::directory) fs().create_directory(join(root_, path));
    if (item.type == FileType::file) write(path, item.content);
    if (item.type == FileType::link)
      fs().create_link(join(root_, path), item.content, fs().status(root_));
  }
  restored_.clear();
  for (const auto& [path, item] : image) {
    if (item.modified != 0) os::set_modified(join(root_, path), item.modified);
    if (item.type != FileType::directory || item.identity == Identity()) continue;
    const os::Status status = fs().status(join(root_, path));
    restored_[{status.id, status.born}] = item.identity;
  }
}

}  // namespace paths_align::test
