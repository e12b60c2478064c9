#include "store/sqlite/locate.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace paths_align::store::sqlite {
namespace {

// A multimap from a digest to numbers, each of which is handed out once. It takes a third of the
// memory of the standard containers, which matters at a million rows.
template <typename Number>
class DigestIndex {
 public:
  void add(std::uint64_t key, Number number) { entries_.emplace_back(key, number); }
  // Call it after the last add().
  void sort() {
    std::sort(entries_.begin(), entries_.end());
    taken_.resize(entries_.size());
  }
  bool empty() const { return entries_.empty(); }

  // The lowest number under this key that has not been taken.
  std::optional<Number> find(std::uint64_t key) const {
    const std::size_t first = first_of(key);
    const std::size_t next = first == entries_.size() ? first : first + taken_[first];
    if (next == entries_.size() || entries_[next].first != key) return std::nullopt;
    return entries_[next].second;
  }
  std::optional<Number> take(std::uint64_t key) {
    const std::optional<Number> number = find(key);
    if (number) ++taken_[first_of(key)];
    return number;
  }

 private:
  std::size_t first_of(std::uint64_t key) const {
    const auto found = std::partition_point(entries_.begin(), entries_.end(),
                                            [&](const auto& entry) { return entry.first < key; });
    const bool has_key = found != entries_.end() && found->first == key;
    return has_key ? static_cast<std::size_t>(found - entries_.begin()) : entries_.size();
  }

  std::vector<std::pair<std::uint64_t, Number>> entries_;
  std::vector<std::uint32_t> taken_;  // counted at the first entry of each key
};

// For a table whose key is edited, so that a row is at its old key or at its new one.
class KeyLocator final : public Locator {
 public:
  KeyLocator(Connection& connection, const Table& table, const TableEdits& edited)
      : Locator(edited), lookup_(connection, table, edited), rows_(edited.row_count) {}

  bool trusts_addresses() const override { return false; }

  void examine(std::size_t row, const RowEdit& edit) override {
    const Row old_key = edits().address_with(edit, &CellEdit::from);
    const Row new_key = edits().address_with(edit, &CellEdit::to);
    if (old_key == new_key) return;
    const std::optional<Row> at_old = lookup_.fetch(old_key);
    const std::optional<Row> at_new = lookup_.fetch(new_key);
    Evidence& evidence = rows_[row];
    evidence = {.new_key = digest(new_key),
                .is_new_key_taken = at_new.has_value(),
                .old_key_has_old_row = at_old && digest(*at_old) == edit.from_digest,
                .new_key_has_new_row = at_new && digest(*at_new) == edit.to_digest};
    if (at_old) by_old_key_.add(digest(old_key), row);
    if (!at_old || (evidence.new_key_has_new_row && !evidence.old_key_has_old_row)) {
      moved_.push_back(row);
    }
  }

  // A row that has moved may sit at another edit's old key. Then that row has moved as well.
  void conclude() override {
    by_old_key_.sort();
    while (!moved_.empty()) {
      Evidence& row = rows_[moved_.back()];
      moved_.pop_back();
      row.place = row.is_new_key_taken ? Place::new_key : Place::gone;
      const std::optional<std::size_t> other = by_old_key_.find(row.new_key);
      if (!row.is_new_key_taken || !other) continue;
      if (!row.new_key_has_new_row && rows_[*other].old_key_has_old_row) {
        row.place = Place::gone;  // it is the other edit's row after all
      } else {
        moved_.push_back(*other);
        by_old_key_.take(row.new_key);
      }
    }
    by_old_key_ = {};
  }

  std::optional<Row> address_of(std::size_t row, const RowEdit& edit) const override {
    const Place place = rows_[row].place;
    if (place == Place::gone) return std::nullopt;
    return edits().address_with(edit, place == Place::old_key ? &CellEdit::from : &CellEdit::to);
  }

 private:
  enum class Place : unsigned char { old_key, new_key, gone };

  struct Evidence {
    std::uint64_t new_key = 0;  // its digest
    bool is_new_key_taken = false;
    bool old_key_has_old_row = false;
    bool new_key_has_new_row = false;
    Place place = Place::old_key;
  };

  RowLookup lookup_;
  std::vector<Evidence> rows_;
  DigestIndex<std::size_t> by_old_key_;
  std::vector<std::size_t> moved_;
};

// For a table with no primary key, in which only its content proves a row.
class RowidLocator final : public Locator {
 public:
  RowidLocator(Connection& connection, const Table& table, const TableEdits& edited,
               bool same_schema)
      : Locator(edited),
        connection_(connection),
        table_(table),
        lookup_(connection, table, edited),
        same_schema_(same_schema),
        rowids_(edited.row_count),
        is_gone_(edited.row_count) {}

  bool trusts_addresses() const override { return false; }

  void examine(std::size_t row, const RowEdit& edit) override {
    rowids_[row] = edit.address[0].number;
    const std::optional<Row> values = lookup_.fetch(edit.address);
    const std::uint64_t content = values ? digest(*values) : 0;
    if (values && (content == edit.from_digest || content == edit.to_digest)) {
      proven_.push_back(rowids_[row]);
    } else {
      unproven_.push_back({row, edit.from_digest, edit.to_digest});
    }
  }

  void conclude() override {
    if (unproven_.empty()) return;
    DigestIndex<std::int64_t> elsewhere = search();
    // Nothing speaks of renumbering, so these rows were changed where they are.
    if (same_schema_ && elsewhere.empty()) return;
    for (const Unproven& each : unproven_) {
      is_gone_[each.row] = true;
      if (same_schema_) continue;  // with no VACUUM, an equal row may be a twin that we never wrote
      // A finished row comes first, so that a second call does not go on to its twin.
      std::optional<std::int64_t> rowid = elsewhere.take(each.to_digest);
      if (!rowid) rowid = elsewhere.take(each.from_digest);
      is_gone_[each.row] = !rowid;
      rowids_[each.row] = rowid.value_or(0);
    }
  }

  std::optional<Row> address_of(std::size_t row, const RowEdit& /*edit*/) const override {
    if (is_gone_[row]) return std::nullopt;
    return Row{SqlValue::integer(rowids_[row])};
  }

 private:
  struct Unproven {
    std::size_t row;
    std::uint64_t from_digest;
    std::uint64_t to_digest;
  };

  // The rowids of the rows that no edit has proven and that have the content of an unproven one.
  DigestIndex<std::int64_t> search() {
    std::vector<std::uint64_t> wanted;
    wanted.reserve(2 * unproven_.size());
    for (const Unproven& each : unproven_) {
      wanted.insert(wanted.end(), {each.from_digest, each.to_digest});
    }
    std::sort(wanted.begin(), wanted.end());
    std::sort(proven_.begin(), proven_.end());
    DigestIndex<std::int64_t> rowids;
    Statement scan(connection_, table_.select(edits().columns));
    for (Row row; scan.next(row);) {
      const std::uint64_t content = digest(std::span(row).subspan(1));
      if (std::binary_search(wanted.begin(), wanted.end(), content) &&
          !std::binary_search(proven_.begin(), proven_.end(), row[0].number)) {
        rowids.add(content, row[0].number);
      }
    }
    rowids.sort();
    return rowids;
  }

  Connection& connection_;
  const Table& table_;
  RowLookup lookup_;
  bool same_schema_;
  std::vector<std::int64_t> rowids_;
  std::vector<bool> is_gone_;
  std::vector<std::int64_t> proven_;
  std::vector<Unproven> unproven_;
};

}  // namespace

RowLookup::RowLookup(const Connection& connection, const Table& table, const TableEdits& edits)
    : statement_(connection, table.select(edits.columns) + table.where()) {}

std::optional<Row> RowLookup::fetch(const Row& address) {
  std::vector<Row> rows = statement_.run(address);
  // A collation also finds a key that only looks alike.
  if (rows.size() != 1 || !std::equal(address.begin(), address.end(), rows[0].begin())) {
    return std::nullopt;
  }
  rows[0].erase(rows[0].begin(), rows[0].begin() + static_cast<std::ptrdiff_t>(address.size()));
  return std::move(rows[0]);
}

std::optional<Row> Locator::address_of(std::size_t /*row*/, const RowEdit& edit) const {
  return edit.address;
}

std::unique_ptr<Locator> make_locator(Connection& connection, const Table& table,
                                      const TableEdits& edits, bool same_schema) {
  if (table.key.empty() && !table.is_virtual) {
    return std::make_unique<RowidLocator>(connection, table, edits, same_schema);
  }
  if (std::any_of(table.key.begin(), table.key.end(),
                  [&](const std::string& name) { return edits.edited_columns.contains(name); })) {
    return std::make_unique<KeyLocator>(connection, table, edits);
  }
  return std::make_unique<Locator>(edits);
}

}  // namespace paths_align::store::sqlite
