#include "store/sqlite/connection.h"

#include <sqlite3.h>

#include <bit>
#include <new>
#include <system_error>
#include <utility>

#include "store/sqlite/sql_text.h"

namespace paths_align::store::sqlite {
namespace {

constexpr int kBusyMilliseconds = 2000;

void read_column(sqlite3_stmt* statement, int column, const Encoding& encoding, SqlValue& value) {
  value.number = 0;
  value.bytes.clear();
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) {
    value.type = SqlValue::Type::null;
  } else if (type == SQLITE_INTEGER) {
    value.type = SqlValue::Type::integer;
    value.number = sqlite3_column_int64(statement, column);
  } else if (type == SQLITE_FLOAT) {
    value.type = SqlValue::Type::real;
    value.number = std::bit_cast<std::int64_t>(sqlite3_column_double(statement, column));
  } else {
    value.type = type == SQLITE_TEXT ? SqlValue::Type::text : SqlValue::Type::blob;
    const bool wide = type == SQLITE_TEXT && encoding.unit_size == 2;
    const int size =
        wide ? sqlite3_column_bytes16(statement, column) : sqlite3_column_bytes(statement, column);
    if (size == 0) return;
    // As a BLOB, text comes as it is stored.
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
    if (data == nullptr) throw std::bad_alloc();
    const std::string_view stored(data, static_cast<std::size_t>(size - (wide ? size % 2 : 0)));
    std::string buffer;
    value.bytes = wide ? encoding.to_utf8(stored, buffer) : stored;
  }
}

// SQLite reports a CREATE statement that it cannot parse as corruption, with the parser's complaint
// after a dash. Real damage to the schema has no complaint, or one of these two.
bool is_unknown_syntax(std::string_view cause) {
  return cause.starts_with("malformed database schema") &&
         cause.find(") - ") != std::string_view::npos && !cause.ends_with("invalid rootpage") &&
         !cause.ends_with("orphan index");
}

Error newer_database_error(const std::string& cause) {
  return {ProblemKind::database,
          std::string("the database may be newer than this build, whose SQLite ") +
              sqlite3_libversion() + " cannot read its schema (" + cause +
              "). Use a paths_align that is built with a newer SQLite, change the "
              "paths with the database's application, or exclude the file"};
}

}  // namespace

Unsupported::Unsupported(const std::string& cause)
    : Error(ProblemKind::database,
            "SQLite cannot work with this database here (" + cause +
                "). If it needs an extension of its application's, change the paths "
                "with that application, or exclude the file") {}

Interrupted::Interrupted()
    : Error(ProblemKind::database,
            "a write to this database was interrupted, and reading it means rolling that back. "
            "Open it once with its application, or do a real run with leave to write to it") {}

Connection::Connection(const std::string& uri, int flags, const char* vfs)
    : handle_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(uri.c_str(), &opened, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, vfs);
  handle_.reset(opened);
  if (opened == nullptr) throw std::bad_alloc();
  if (code != SQLITE_OK) fail();
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
}

void Connection::begin(bool writing) {
  // A writer takes every lock now, so that it waits once and not again at each page it spills.
  run(writing ? "BEGIN EXCLUSIVE" : "BEGIN");
  const Row letter = run("SELECT CAST('a' AS BLOB), count(*) FROM sqlite_master").at(0);
  const std::string& stored = letter.at(0).bytes;
  if (stored.size() == 2) encoding_ = {.unit_size = 2, .big_endian = stored[0] != 'a'};
}

std::vector<Row> Connection::run(const std::string& sql, const Row& parameters) {
  return Statement(*this, sql).run(parameters);
}

std::vector<Row> Connection::pragma(std::string_view name, const std::string& subject) {
  return run(std::string("PRAGMA main.").append(name) + "(" + quote_name(subject) + ")");
}

void Connection::fail() const {
  const int code = sqlite3_extended_errcode(handle());
  std::string cause = sqlite3_errmsg(handle());
  switch (code) {
    case SQLITE_READONLY_ROLLBACK:
      throw Interrupted();
    case SQLITE_FULL:
    case SQLITE_IOERR_WRITE:
    case SQLITE_IOERR_FSYNC:
    case SQLITE_IOERR_SHMSIZE:
      throw DiskError(cause);
    case SQLITE_CONSTRAINT_PRIMARYKEY:
    case SQLITE_CONSTRAINT_UNIQUE:
      throw Error(ProblemKind::key_conflict,
                  "the new path would repeat that of another row (" + cause +
                      "). Delete or merge one of the two rows, then run again");
    default:
      break;
  }
  switch (code & 0xFF) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL:
      throw Error(ProblemKind::busy,
                  "another program has locked the database. Stop it, then run again");
    case SQLITE_CONSTRAINT:
      throw Error(ProblemKind::database, "the schema does not allow the new path (" + cause +
                                             "). Change the constraint, or exclude the file");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      if (is_unknown_syntax(cause)) throw newer_database_error(cause);
      throw Error(ProblemKind::database,
                  "the database is damaged (" + cause +
                      "). Restore it from a backup, or try `.recover` in sqlite3");
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
      if (const int reason = sqlite3_system_errno(handle()); reason != 0) {
        cause += ": " + std::system_category().message(reason);
      }
      [[fallthrough]];
    case SQLITE_NOMEM:
    case SQLITE_PERM:
    case SQLITE_READONLY:
      throw Error(ProblemKind::io,
                  "cannot use the database (" + cause +
                      "). Check the free space and the permissions of the file and its "
                      "folder, then run again");
    default:
      throw Unsupported(cause);
  }
}

Statement::Statement(const Connection& connection, const std::string& sql)
    : connection_(connection), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  const int code = sqlite3_prepare_v2(connection.handle(), sql.c_str(), -1, &prepared, nullptr);
  handle_.reset(prepared);
  if (code != SQLITE_OK) connection.fail();
}

int Statement::bind_text(int index, const std::string& text) {
  if (connection_.encoding().unit_size == 1) {
    return sqlite3_bind_text64(handle_.get(), index, text.data(), text.size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
  }
  const Encoding& utf16 = connection_.encoding();
  // SQLite drops a leading byte order mark, so it gets one that is not the value's own.
  const std::string marked = "\xEF\xBB\xBF" + text;
  std::string wide;
  utf16.append(wide, marked);
  if (std::string buffer; utf16.to_utf8(wide, buffer) != marked) {
    throw Error(ProblemKind::database,
                "the new path is not valid Unicode, which a UTF-16 database needs. Rename the "
                "folder, or exclude the file");
  }
  return sqlite3_bind_text64(handle_.get(), index, wide.data(), wide.size(), SQLITE_TRANSIENT,
                             utf16.big_endian ? SQLITE_UTF16BE : SQLITE_UTF16LE);
}

void Statement::bind(const Row& parameters) {
  sqlite3_stmt* statement = handle_.get();
  sqlite3_reset(statement);
  int index = 0;
  for (const SqlValue& value : parameters) {
    ++index;
    int code = SQLITE_OK;
    switch (value.type) {
      case SqlValue::Type::null:
        code = sqlite3_bind_null(statement, index);
        break;
      case SqlValue::Type::integer:
        code = sqlite3_bind_int64(statement, index, value.number);
        break;
      case SqlValue::Type::real:
        code = sqlite3_bind_double(statement, index, std::bit_cast<double>(value.number));
        break;
      case SqlValue::Type::text:
        code = bind_text(index, value.bytes);
        break;
      case SqlValue::Type::blob:
        code = sqlite3_bind_blob64(statement, index, value.bytes.data(), value.bytes.size(),
                                   SQLITE_TRANSIENT);
        break;
    }
    if (code != SQLITE_OK) connection_.fail();
  }
}

bool Statement::next(Row& row) {
  const int code = sqlite3_step(handle_.get());
  if (code == SQLITE_DONE) return false;
  if (code != SQLITE_ROW) connection_.fail();
  row.resize(static_cast<std::size_t>(sqlite3_column_count(handle_.get())));
  int column = 0;
  for (SqlValue& value : row) read_column(handle_.get(), column++, connection_.encoding(), value);
  return true;
}

std::vector<Row> Statement::run(const Row& parameters) {
  bind(parameters);
  std::vector<Row> rows;
  for (Row row; next(row);) rows.push_back(std::exchange(row, {}));
  return rows;
}

}  // namespace paths_align::store::sqlite
