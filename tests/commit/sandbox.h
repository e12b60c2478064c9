#pragma once

#include <compare>
#include <map>
#include <string>

#include "os/file_system.h"
#include "paths_align/paths_align.h"

namespace paths_align::test {

struct Item {
  os::FileType type = os::FileType::file;
  std::string content;  // of a link, its target

  auto operator<=>(const Item&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 errs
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

 private:
  bool all_stores_;
  std::string folder_;
  std::string root_;
};

}  // namespace paths_align::test
