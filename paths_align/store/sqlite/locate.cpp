#include "store/sqlite/locate.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace paths_align::store::sqlite {
namespace {

using Found = std::vector<std::optional<FoundRow>>;

class Locator {
 public:
  Locator(Connection& connection, const Table& table, const TableEdits& edits)
      : connection_(connection),
        table_(table),
        edits_(edits),
        address_size_(table.address().size()),
        lookup_(connection, table.select(edits.columns) + table.where()) {}

  Found at_planned_addresses() {
    Found found;
    for (const RowEdit& edit : edits_.rows) found.push_back(fetch(edit, edit.address));
    return found;
  }

  Found by_key() {
    Found found(edits_.rows.size());
    Found at_new_key(edits_.rows.size());
    std::map<Row, std::size_t> by_old_key;
    std::vector<std::size_t> moved;
    for (std::size_t at = 0; at < found.size(); ++at) {
      const RowEdit& edit = edits_.rows[at];
      const Row old_key = key_with(edit, &CellEdit::from);
      const Row new_key = key_with(edit, &CellEdit::to);
      std::optional<FoundRow>& old_row = found[at] = fetch(edit, old_key);
      if (old_key == new_key) continue;
      const std::optional<FoundRow>& new_row = at_new_key[at] = fetch(edit, new_key);
      if (old_row) by_old_key[old_key] = at;
      if (!old_row ||
          (new_row && new_row->digest == edit.to_digest && old_row->digest != edit.from_digest)) {
        moved.push_back(at);
      }
    }
    // A row that has moved may sit at another edit's old key. Then that row has moved as well.
    while (!moved.empty()) {
      const std::size_t at = moved.back();
      moved.pop_back();
      std::optional<FoundRow>& row = found[at] = at_new_key[at];
      if (!row) continue;
      const auto other = by_old_key.find(row->address);
      if (other == by_old_key.end()) continue;
      if (row->digest != edits_.rows[at].to_digest &&
          row->digest == edits_.rows[other->second].from_digest) {
        row.reset();  // it is the other edit's row after all
      } else {
        moved.push_back(other->second);
        by_old_key.erase(other);
      }
    }
    return found;
  }

  Found by_loose_rowid(bool same_schema) {
    Found found = at_planned_addresses();
    std::set<Row> claimed;
    std::vector<std::size_t> unproven;
    for (std::size_t at = 0; at < found.size(); ++at) {
      const RowEdit& edit = edits_.rows[at];
      const std::optional<FoundRow>& row = found[at];
      if (row && (row->digest == edit.from_digest || row->digest == edit.to_digest)) {
        claimed.insert(row->address);
      } else {
        unproven.push_back(at);
      }
    }
    if (unproven.empty()) return found;

    std::map<std::uint64_t, std::deque<Row>> elsewhere = search(unproven, claimed);
    const bool seen_elsewhere = std::any_of(elsewhere.begin(), elsewhere.end(),
                                            [](const auto& rows) { return !rows.second.empty(); });
    // Nothing speaks of renumbering, so these rows were changed where they are.
    if (same_schema && !seen_elsewhere) return found;
    for (const std::size_t at : unproven) {
      const RowEdit& edit = edits_.rows[at];
      found[at].reset();
      if (same_schema) continue;  // with no VACUUM, an equal row may be a twin that we never wrote
      // A finished row comes first, so that a second call does not go on to its twin.
      std::deque<Row>& finished = elsewhere[edit.to_digest];
      std::deque<Row>& rows = finished.empty() ? elsewhere[edit.from_digest] : finished;
      if (rows.empty()) continue;
      found[at] = fetch(edit, rows.front());
      rows.pop_front();
    }
    return found;
  }

 private:
  Row key_with(const RowEdit& edit, std::string CellEdit::*side) const {
    Row key = edit.address;
    for (const CellEdit& cell : edit.cells) set_key_column(edits_, cell.column, cell.*side, key);
    return key;
  }

  Row address_of(const Row& row) const {
    return {row.begin(), row.begin() + static_cast<std::ptrdiff_t>(address_size_)};
  }

  std::span<const Value> values_of(const Row& row) const {
    return std::span(row).subspan(address_size_);
  }

  std::optional<FoundRow> fetch(const RowEdit& edit, const Row& address) {
    const std::vector<Row> rows = lookup_.run(address);
    // A collation also finds a key that only looks alike.
    if (rows.size() != 1 || address_of(rows[0]) != address) return std::nullopt;
    const std::span<const Value> values = values_of(rows[0]);
    FoundRow found{.address = address, .digest = digest(values)};
    for (const CellEdit& cell : edit.cells) {
      const Value& value = values[cell.column];
      const bool is_text = value.type == Value::Type::text;
      if (is_text && value.bytes == cell.from) {
        found.pending.push_back(&cell);
      } else if (!is_text || value.bytes != cell.to) {
        ++found.foreign;
      }
    }
    return found;
  }

  // The addresses of the unclaimed rows that have the content of one of these edits, by digest.
  std::map<std::uint64_t, std::deque<Row>> search(const std::vector<std::size_t>& wanted,
                                                  const std::set<Row>& claimed) {
    std::map<std::uint64_t, std::deque<Row>> addresses;
    for (const std::size_t at : wanted) {
      addresses.try_emplace(edits_.rows[at].from_digest);
      addresses.try_emplace(edits_.rows[at].to_digest);
    }
    Statement scan(connection_, table_.select(edits_.columns));
    for (Row row; scan.next(row);) {
      const auto entry = addresses.find(digest(values_of(row)));
      if (entry != addresses.end() && !claimed.contains(address_of(row))) {
        entry->second.push_back(address_of(row));
      }
    }
    return addresses;
  }

  Connection& connection_;
  const Table& table_;
  const TableEdits& edits_;
  std::size_t address_size_;
  Statement lookup_;
};

}  // namespace

std::vector<std::optional<FoundRow>> locate(Connection& connection, const Table& table,
                                            const TableEdits& edits, bool same_schema) {
  Locator locator(connection, table, edits);
  if (table.is_virtual) return locator.at_planned_addresses();
  return table.key.empty() ? locator.by_loose_rowid(same_schema) : locator.by_key();
}

void set_key_column(const TableEdits& edits, std::size_t column, const std::string& text,
                    Row& address) {
  for (std::size_t at = 0; at < edits.key.size(); ++at) {
    if (edits.key[at] == edits.columns[column]) address[at] = Value::text(text);
  }
}

}  // namespace paths_align::store::sqlite
