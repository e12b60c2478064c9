#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "os/file_system.h"
#include "store/sqlite/connection.h"
#include "store/sqlite/value.h"
#include "store/store.h"

// For a profile that knows an application's tables, and has to change more than the text of a
// path: a byte offset, say. Paths are absolute. Failures are store::Error or os::Error.
namespace paths_align::store::sqlite {

// A database as it is at one moment. Reading creates, changes and removes no file. It holds a read
// lock, so destroy it before anything else in this process opens the file.
class Snapshot {
 public:
  explicit Snapshot(const std::string& path);

  // Whether the table exists and has all of these columns.
  bool has_columns(const std::string& table, const std::vector<std::string>& columns);
  // The rows of one SELECT, with a parameter for each `?` in it.
  std::vector<Row> query(const std::string& sql, const Row& parameters = {}) {
    return connection_.run(sql, parameters);
  }

  // Moves on to a private copy, which query() may also write to.
  void continue_in_copy() { connection_ = open_copy(connection_); }
  // That copy, as the bytes of a file.
  std::string finish_copy();

 private:
  Connection connection_;
};

// Sets cells of one table to values of the caller's choice.
struct RowRule {
  std::string table;
  std::vector<std::string> columns;
  // Is given these columns of each row as they are stored, and assigns to those that must change.
  // It may see a row more than once, and must then do the same again.
  std::function<void(Row& values)> change;
};

// The SQLite store, whose plan also follows `rules`: one record holds both kinds of edit. Each cell
// that a rule changes counts as one replacement, and is not searched for paths. A rule whose table
// or column is missing is an error. To rewrite no path at all, let the policy take `{Scope{}}`.
std::unique_ptr<Store> make_store_with_rules(const Policy& policy, std::vector<RowRule> rules);

// Whether another process has the database open. On Windows, and on Linux for the user's own files,
// any connection that may write is seen. Elsewhere only locks are, which a connection holds at all
// times in WAL mode, and during a transaction otherwise. False if there is no such file.
bool is_open_elsewhere(os::FileSystem& fs, const std::string& path);

}  // namespace paths_align::store::sqlite
