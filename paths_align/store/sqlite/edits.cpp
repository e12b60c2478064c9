#include "store/sqlite/edits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

#include "match/ascii.h"
#include "store/faults.h"

namespace paths_align::store::sqlite {
namespace {

std::string spell_value(const SqlValue& value) {
  if (value.type == SqlValue::Type::null) return "NULL";
  if (value.type == SqlValue::Type::text) return value.bytes;
  if (value.type == SqlValue::Type::integer) return std::to_string(value.number);
  if (value.type == SqlValue::Type::real)
    return std::to_string(std::bit_cast<double>(value.number));

  std::string hex;
  for (const char c : value.bytes) match::append_hex(hex, "", static_cast<unsigned char>(c), 2);
  return "x'" + hex + "'";
}

}  // namespace

void TableEdits::count(const RowEdit& row) {
  ++row_count;
  for (const CellEdit& cell : row.cells) {
    if (std::exchange(last_counted_column, cell.column) != cell.column)
      edited_columns.insert(columns[cell.column]);
  }
}

Row TableEdits::address_with(const RowEdit& row, SqlValue CellEdit::*side) const {
  Row address = row.address;
  for (const CellEdit& cell : row.cells) {
    const std::size_t position = position_in_key(cell.column);
    if (position < key.size()) address[position] = cell.*side;
  }
  return address;
}

std::size_t TableEdits::position_in_key(std::size_t column) const {
  return static_cast<std::size_t>(std::find(key.begin(), key.end(), columns[column]) - key.begin());
}

// Records store digests, so this function must never change.
std::uint64_t digest(std::span<const SqlValue> values) {
  std::uint64_t state = 0;
  for (const SqlValue& value : values) {
    const std::string head = static_cast<char>(value.type) + std::to_string(value.number);
    state = XXH64(head.data(), head.size(), state);
    state = XXH64(value.bytes.data(), value.bytes.size(), state);
  }
  return state;
}

std::string place_of(const std::string& table, const std::string& column,
                     std::span<const SqlValue> address) {
  std::string place = table + "/" + column;
  char separator = '/';
  for (const SqlValue& value : address) {
    place += separator + spell_value(value);
    separator = ',';
  }
  return place;
}

// A record does not say where its matches were, so this shows the stretch from the first word that
// differs to the last name that differs.
Change describe_cell(const CellEdit& cell, std::string place) {
  constexpr std::size_t kContext = 40;
  constexpr std::size_t kLongest = 400;
  const std::string old_text = cell.from.has_bytes() ? cell.from.bytes : spell_value(cell.from);
  const std::string new_text = cell.to.has_bytes() ? cell.to.bytes : spell_value(cell.to);
  const std::string_view from = old_text;
  const std::string_view to = new_text;

  const auto same_start = static_cast<std::size_t>(
      std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first - from.begin());
  const std::size_t begin = from.substr(0, same_start).find_last_of(" \t\r\n\"'=") + 1;
  const std::string_view old_rest = from.substr(same_start);
  const std::string_view new_rest = to.substr(same_start);
  const auto same_end = static_cast<std::size_t>(
      std::mismatch(old_rest.rbegin(), old_rest.rend(), new_rest.rbegin(), new_rest.rend()).first -
      old_rest.rbegin());
  const std::size_t end =
      std::min(from.find_first_of(" \t\r\n\"'/\\", from.size() - same_end), from.size());
  const std::size_t tail = from.size() - end;
  return {.pointer = std::move(place),
          .prefix = last_characters(from.substr(0, begin), kContext),
          .before = first_characters(from.substr(begin, end - begin), kLongest),
          .after = first_characters(to.substr(begin, to.size() - tail - begin), kLongest),
          .suffix = first_characters(from.substr(end), kContext)};
}

}  // namespace paths_align::store::sqlite
