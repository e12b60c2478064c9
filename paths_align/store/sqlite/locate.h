#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "store/sqlite/connection.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/schema.h"

// Finds the rows that edits were planned for. An address alone proves nothing: VACUUM renumbers
// the rows of a table with no primary key, and a key that is a path may have passed from one row
// to another. Where it is in doubt, a row counts as gone.
namespace paths_align::store::sqlite {

// Reads one table's rows by their address.
class RowLookup {
 public:
  RowLookup(const Connection& connection, const Table& table, const TableEdits& edits);

  // The values of `edits.columns`, or nothing if no row has exactly this address.
  std::optional<Row> fetch(const Row& address);

 private:
  Statement statement_;
};

// Is shown every edit of its table before anything is written, and keeps a few bytes about each.
// This base class serves tables whose addresses can be trusted.
class Locator {
 public:
  explicit Locator(const TableEdits& edits) : edits_(edits) {}
  virtual ~Locator() = default;

  virtual bool trusts_addresses() const { return true; }
  virtual void examine(std::size_t /*row*/, const RowEdit& /*edit*/) {}
  // Called once, after the last examine().
  virtual void conclude() {}
  // Where the row is, until it is written.
  virtual std::optional<Row> address_of(std::size_t row, const RowEdit& edit) const;

 protected:
  const TableEdits& edits() const { return edits_; }

 private:
  const TableEdits& edits_;
};

// `same_schema` says that there has been no VACUUM since the edits were planned.
std::unique_ptr<Locator> make_locator(Connection& connection, const Table& table,
                                      const TableEdits& edits, bool same_schema);

}  // namespace paths_align::store::sqlite
