#include "store/sqlite/rows.h"

#include <sqlite3.h>

#include <algorithm>
#include <set>

#include "os/process.h"
#include "store/sqlite/connection.h"
#include "store/sqlite/sql_text.h"
#include "support/files.h"

namespace paths_align::store::sqlite {
namespace {

bool has_writer(os::FileSystem& fs, const std::string& path) {
  try {
    fs.open_unshared(path);
    return false;
  } catch (const os::Error& error) {
    if (error.cause() == os::Cause::missing) return false;
    if (error.cause() != os::Cause::busy) throw;
    return true;
  }
}

const std::string& closed_here(const std::string& path) {
  require_closed_here(path);
  return path;
}

}  // namespace

Snapshot::Snapshot(const std::string& path) : connection_(open_for_reading(closed_here(path))) {}

bool Snapshot::has_columns(const std::string& table, const std::vector<std::string>& columns) {
  std::set<std::string> names;
  for (const Row& column : connection_.pragma("table_xinfo", table)) {
    names.insert(fold_name(column.at(1).bytes));
  }
  return !names.empty() && std::all_of(columns.begin(), columns.end(), [&](const auto& name) {
    return names.contains(fold_name(name));
  });
}

std::string Snapshot::finish_copy() {
  connection_.run("COMMIT");
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> image(
      sqlite3_serialize(connection_.handle(), "main", &size, 0), sqlite3_free);
  if (!image) connection_.fail();
  return {reinterpret_cast<const char*>(image.get()), static_cast<std::size_t>(size)};
}

bool is_open_elsewhere(os::FileSystem& fs, const std::string& path) {
  // SQLite keeps the index of its log beside the real file, not beside a link to it.
  const std::optional<std::string> real = fs.real_path(path);
  if (!real) return false;
  return os::is_locked_elsewhere(closed_here(*real)) || os::is_locked_elsewhere(*real + "-shm") ||
         has_writer(fs, *real);
}

}  // namespace paths_align::store::sqlite
