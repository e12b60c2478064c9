#include "store/sqlite/edits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <charconv>
#include <set>
#include <utility>

namespace paths_align::store::sqlite {
namespace {

constexpr std::string_view kFirstLine = "paths_align database edits 1\n";

std::uint64_t hash(std::string_view bytes, std::uint64_t seed = 0) {
  return XXH64(bytes.data(), bytes.size(), seed);
}

[[noreturn]] void reject() {
  throw Error("database",
              "the record of this database's edits is damaged, or from another version of "
              "paths_align. To take the move back, migrate from the new path to the old one");
}

class Writer {
 public:
  template <typename Number>
  void number(Number value) {
    bytes += std::to_string(value) + ' ';
  }
  void item(const std::string& text) {
    number(text.size());
    bytes += text;
  }
  void item(const Value& value) {
    bytes += static_cast<char>(value.type);
    number(value.number);
    item(value.bytes);
  }
  void item(const CellEdit& cell) {
    number(cell.column);
    item(cell.from);
    item(cell.to);
  }
  void item(const RowEdit& row) {
    list(row.address);
    number(row.from_digest);
    number(row.to_digest);
    list(row.cells);
  }
  void item(const TableEdits& table) {
    item(table.name);
    list(table.key);
    list(table.columns);
    list(table.rows);
  }
  template <typename Item>
  void list(const std::vector<Item>& items) {
    number(items.size());
    for (const Item& each : items) item(each);
  }

  std::string bytes;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::size_t remaining() const { return rest_.size(); }
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) reject();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  template <typename Number>
  Number number() {
    Number value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    take(static_cast<std::size_t>(end - rest_.data()));
    if (error != std::errc() || take(1) != " ") reject();
    return value;
  }
  void item(std::string& text) { text = take(number<std::size_t>()); }
  void item(Value& value) {
    const char letter = take(1)[0];
    if (std::string_view("irtb").find(letter) == std::string_view::npos) reject();
    value.type = static_cast<Value::Type>(letter);
    value.number = number<std::int64_t>();
    item(value.bytes);
  }
  void item(CellEdit& cell) {
    cell.column = number<std::size_t>();
    item(cell.from);
    item(cell.to);
  }
  void item(RowEdit& row) {
    list(row.address);
    row.from_digest = number<std::uint64_t>();
    row.to_digest = number<std::uint64_t>();
    list(row.cells);
  }
  void item(TableEdits& table) {
    item(table.name);
    list(table.key);
    list(table.columns);
    list(table.rows);
    for (const RowEdit& row : table.rows) {
      if (row.address.size() != (table.key.empty() ? 1 : table.key.size())) reject();
      for (const CellEdit& cell : row.cells) {
        if (cell.column >= table.columns.size()) reject();
      }
    }
  }
  // Grows item by item, so that a false length runs out of input and not of memory.
  template <typename Item>
  void list(std::vector<Item>& items) {
    for (auto count = number<std::size_t>(); count > 0; --count) item(items.emplace_back());
  }

 private:
  std::string_view rest_;
};

}  // namespace

std::vector<std::string> TableEdits::edited_columns() const {
  std::set<std::string> names;
  for (const RowEdit& row : rows) {
    for (const CellEdit& cell : row.cells) names.insert(columns[cell.column]);
  }
  return {names.begin(), names.end()};
}

void Edits::reverse() {
  for (TableEdits& table : tables) {
    for (RowEdit& row : table.rows) {
      std::swap(row.from_digest, row.to_digest);
      for (CellEdit& cell : row.cells) std::swap(cell.from, cell.to);
    }
  }
}

std::uint64_t digest(std::span<const Value> values) {
  std::uint64_t state = 0;
  for (const Value& value : values) {
    state = hash(static_cast<char>(value.type) + std::to_string(value.number), state);
    state = hash(value.bytes, state);
  }
  return state;
}

std::string encode(const Edits& edits) {
  Writer writer{std::string(kFirstLine)};
  writer.number(edits.schema_version);
  writer.list(edits.tables);
  writer.number(hash(writer.bytes));
  return std::move(writer.bytes);
}

Edits decode(std::string_view bytes) {
  Reader reader(bytes);
  if (reader.take(kFirstLine.size()) != kFirstLine) reject();
  Edits edits{.schema_version = reader.number<std::int64_t>()};
  reader.list(edits.tables);
  const std::uint64_t checksum = hash(bytes.substr(0, bytes.size() - reader.remaining()));
  if (reader.number<std::uint64_t>() != checksum || reader.remaining() != 0) reject();
  return edits;
}

}  // namespace paths_align::store::sqlite
