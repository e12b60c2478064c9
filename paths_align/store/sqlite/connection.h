#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "store/encoding.h"
#include "store/outcome.h"
#include "store/sqlite/value.h"

struct sqlite3;
struct sqlite3_stmt;

namespace paths_align::store::sqlite {

// SQLite cannot compile a statement, as when the schema needs the application's own functions.
class Unsupported : public Error {
 public:
  explicit Unsupported(const std::string& cause);
};

// A writer died in mid-transaction, and only another writer can roll that back.
class Interrupted : public Error {
 public:
  Interrupted();
};

// Every failure is an Error. Closing rolls back an open transaction.
class Connection {
 public:
  Connection(const std::string& uri, int flags, const char* vfs);

  sqlite3* handle() const { return handle_.get(); }
  const Encoding& encoding() const { return encoding_; }
  // Starts the transaction in which everything else is done.
  void begin(bool writing);
  std::vector<Row> run(const std::string& sql, const Row& parameters = {});
  // Runs a PRAGMA that describes a table or an index.
  std::vector<Row> pragma(std::string_view name, const std::string& subject);
  // Throws the connection's last error.
  [[noreturn]] void fail() const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  // Text is read as it is stored: SQLite's own conversion would alter lone surrogates and U+FFFF.
  Encoding encoding_;
};

class Statement {
 public:
  Statement(const Connection& connection, const std::string& sql);

  // Starts over with these parameters.
  void bind(const Row& parameters);
  // Reads the next row into `row`, whose buffers it reuses. False at the end.
  bool next(Row& row);
  std::vector<Row> run(const Row& parameters);

 private:
  int bind_text(int index, const std::string& text);

  const Connection& connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

// Each connection is returned inside its transaction.

// Sees every committed row, and creates, changes and removes no file.
Connection open_for_reading(const std::string& path);
// Commits are durable, and neither triggers nor foreign key actions run.
Connection open_for_writing(const std::string& path);
// Empty and private. It lives in memory, and overflows into the system's temporary folder. Alone
// among these, it has no open transaction.
Connection open_scratch();
// A private copy, set up as by open_for_writing(), on which to try an update.
Connection open_copy(const Connection& original);

}  // namespace paths_align::store::sqlite
