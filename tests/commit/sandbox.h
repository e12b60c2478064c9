#pragma once

#include <compare>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "os/file_system.h"
#include "paths_align/paths_align.h"

namespace paths_align::test {

// Status::id and Status::born.
using Identity = std::pair<std::uint64_t, std::int64_t>;

struct Item {
  os::FileType type = os::FileType::file;
  std::string content;  // of a link, its target
  // These outlive a power cut, so Sandbox::restore() keeps them. They are not compared.
  std::int64_t modified = 0;
  Identity identity;  // of a folder

  bool operator==(const Item& other) const {
    return type == other.type && content == other.content;
  }
  auto operator<=>(const Item& other) const {
    return std::tie(type, content) <=> std::tie(other.type, other.content);
  }
};

// By path under the root.
using Tree = std::map<std::string, Item>;

inline constexpr const char* kDatabase = "workspace/app.db";
inline constexpr const char* kLog = "workspace/log.jsonl";
inline constexpr const char* kMemory = "workspace/.paths_align/memory.json";
inline constexpr const char* kStep = "workspace/agents/a/d/step_1.json";

// A repository in a temporary folder, with one of each kind of store if `all_stores` is set.
class Sandbox {
 public:
  explicit Sandbox(bool all_stores);
  ~Sandbox();

  const std::string& root() const { return root_; }
  std::string sibling(const std::string& name) const;
  Options options() const;
  void move_to(const std::string& name);

  // The user's files as the application would save them now, with its photos in that sibling.
  Tree documents(const std::string& photos) const;
  // The user's files as they are. Both give the database as the text of its one value.
  Tree user_files() const;
  void create(const Tree& documents);
  void write(const std::string& path, const std::string& content) const;
  void append(const std::string& path, const std::string& content) const;
  // Runs SQL on the database, and returns the first column of each row.
  std::string sql(const std::string& statement) const;

  // Every byte, the tool's state included.
  Tree image() const;
  void restore(const Tree& image) const;
  // A folder's own, or that of the folder which restore() has made it in place of.
  Identity identity_of(const os::Status& folder) const;

 private:
  void read_tree(const std::string& folder, Tree& tree) const;

  mutable std::map<Identity, Identity> restored_;
  bool all_stores_;
  std::string folder_;
  std::string root_;
};

}  // namespace paths_align::test
