#include <array>
#include <charconv>
#include "store/sqlite/record.h"

namespace paths_align::store::sqlite {

template <typename Number>
void RecordWriter::put_number(Number number) {
  std::array<char, 24> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size() - 1, number).ptr;
  *end++ = ' ';
  plain_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void RecordWriter::add(const TableEdits& table, const RowEdit& row) {
  if (!compressor_) {
    output_(kVersion2Line);
    compressor_.emplace(output_, 1);
    put_number(edits_.schema_version);
    put_number(edits_.keep_existing_rows ? 1 : 0);
  }
  if (edits_.tables.empty() || edits_.tables.back().name != table.name) {
    edits_.tables.push_back({table.name, table.key, table.columns});
    put("T");
    put_number(table.name.size());
    put(table.name);
    put_names(table.key);
    put_names(table.columns);
  }
  edits_.tables.back().count(row);
  put("R");
  put_number(row.address.size());
  for (const SqlValue& value : row.address) {
    put_value_head(value);
    put(value.bytes);
  }
  put_number(row.from_digest);
  put_number(row.to_digest);
  put_number(row.cells.size());
  for (const CellEdit& cell : row.cells) put_cell(cell);
}

void RecordWriter::finish() {
  if (!compressor_) return;
  compressor_->add(plain_ += 'E');
  compressor_->finish();
}

void RecordWriter::put_cell(const CellEdit& cell) {
  put_number(cell.column);
  put_value_head(cell.from);
  put_value_head(cell.to);
  std::string_view from = cell.from.bytes;
  std::string_view to = cell.to.bytes;
  for_each_slice(from.size(), to.size(), [&](std::size_t old_length, std::size_t new_length) {
    put(from.substr(0, old_length));
    put(to.substr(0, new_length));
    from.remove_prefix(old_length);
    to.remove_prefix(new_length);
  });
}

void RecordWriter::put_names(const std::vector<std::string>& names) {
  put_number(names.size());
  for (const std::string& name : names) {
    put_number(name.size());
    put(name);
  }
}

void RecordWriter::put_value_head(const SqlValue& value) {
  plain_ += static_cast<char>(value.type);
  put_number(value.number);
  put_number(value.bytes.size());
}

void RecordWriter::put(std::string_view bytes) {
  constexpr std::size_t kBatchSize = 1 << 17;
  plain_ += bytes;
  if (plain_.size() < kBatchSize || !compressor_) return;
  compressor_->add(plain_);
  plain_.clear();
}

}  // namespace paths_align::store::sqlite
