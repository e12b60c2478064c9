#include "store/sqlite/connection.h"

#include <sqlite3.h>

#include <initializer_list>
#include <string_view>

#include "match/escapes.h"
#include "os/process.h"

namespace paths_align::store::sqlite {
namespace {

// Everything is escaped, so that no name reads as a query or as a host. SQLite hands a name to
// Windows as it is, and its "longpath" layer only makes its own buffers larger.
std::string uri_of(const std::string& path) {
  return "file:" + match::percent_encoded(os::path_for_library(path));
}

// Null, which means the default, if this OS has none of them.
const char* first_vfs(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (sqlite3_vfs_find(name) != nullptr) return name;
  }
  return nullptr;
}

const char* locking_vfs() { return first_vfs({"win32-longpath"}); }

// To SQLITE_ACCESS_EXISTS, an empty file does not exist.
bool can_access(const Connection& connection, const char* suffix, int access) {
  const std::string name = sqlite3_db_filename(connection.handle(), "main") + std::string(suffix);
  sqlite3_vfs* vfs = sqlite3_vfs_find(locking_vfs());
  int answer = 0;
  return vfs->xAccess(vfs, name.c_str(), access, &answer) == SQLITE_OK && answer != 0;
}

// Reads through SQLite's handle: closing a second one would drop this process's POSIX locks.
bool header_says_wal(const Connection& connection) {
  constexpr int kReadVersionOffset = 19;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection.handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file);
  char version = 0;
  return file != nullptr && file->pMethods != nullptr &&
         file->pMethods->xRead(file, &version, 1, kReadVersionOffset) == SQLITE_OK && version == 2;
}

// An ordinary reader of a WAL database creates the -wal and -shm files, and leaves them behind.
Connection connect_gently(const std::string& path) {
  const std::string uri = uri_of(path);
  Connection shared(uri + "?readonly_shm=1", SQLITE_OPEN_READONLY, locking_vfs());
  if (!can_access(shared, "-wal", SQLITE_ACCESS_EXISTS)) {
    if (!header_says_wal(shared)) return shared;
    return {uri + "?immutable=1", SQLITE_OPEN_READONLY, locking_vfs()};
  }
  if (can_access(shared, "-shm", SQLITE_ACCESS_EXISTS)) return shared;
  // A log without its index, as in a copy. In exclusive mode the index is built in memory.
  Connection alone(uri, SQLITE_OPEN_READONLY, first_vfs({"unix-none", "win32-longpath-none"}));
  alone.run("PRAGMA locking_mode = EXCLUSIVE");
  return alone;
}

// A scan needs no order, so any stand-in lets it read a table with the application's collation.
void add_stand_in_collation(void* /*unused*/, sqlite3* handle, int /*encoding*/, const char* name) {
  sqlite3_create_collation(handle, name, SQLITE_UTF8, nullptr,
                           [](void*, int, const void*, int, const void*) { return 0; });
}

void begin_writing(Connection& connection) {
  sqlite3_db_config(connection.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(connection.handle(), SQLITE_DBCONFIG_ENABLE_FKEY, 0, nullptr);
  connection.begin(true);
}

}  // namespace

Connection open_for_reading(const std::string& path) {
  Connection connection = connect_gently(path);
  sqlite3_db_config(connection.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_collation_needed(connection.handle(), nullptr, add_stand_in_collation);
  connection.begin(false);
  return connection;
}

Connection open_for_writing(const std::string& path) {
  Connection connection(uri_of(path), SQLITE_OPEN_READWRITE, locking_vfs());
  connection.run("PRAGMA fullfsync = ON");
  // EXTRA also flushes the removal of a rollback journal, which is the moment of the commit.
  connection.run("PRAGMA synchronous = EXTRA");
  // Each time the cache is full, SQLite must flush its journal.
  connection.run("PRAGMA cache_size = -16384");
  begin_writing(connection);
  return connection;
}

Connection open_scratch() {
  return {"", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, locking_vfs()};
}

Connection open_copy(const Connection& original) {
  if (!can_access(original, "", SQLITE_ACCESS_READWRITE)) {
    throw Error(ProblemKind::io, "the database is read-only. Make it writable, then run again");
  }
  Connection copy = open_scratch();
  sqlite3_backup* backup = sqlite3_backup_init(copy.handle(), "main", original.handle(), "main");
  if (backup == nullptr) copy.fail();
  sqlite3_backup_step(backup, -1);
  if (sqlite3_backup_finish(backup) != SQLITE_OK) copy.fail();
  begin_writing(copy);
  return copy;
}

}  // namespace paths_align::store::sqlite
