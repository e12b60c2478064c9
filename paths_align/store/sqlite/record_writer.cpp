#include "store/sqlite/record_writer.h"

#include <zstd.h>

#include <new>
#include <utility>

#include "store/sqlite/record_format.h"

namespace paths_align::store::sqlite {

RecordWriter::RecordWriter(Edits heading, RecordOutput output)
    : edits_(std::move(heading)), output_(std::move(output)), compressor_(nullptr, ZSTD_freeCCtx) {}

template <typename Number>
void RecordWriter::put_number(Number number) {
  plain_.append(std::to_string(number)).push_back(' ');
}

void RecordWriter::add(const TableEdits& table, const RowEdit& row) {
  if (edits_.tables.empty()) start();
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
  for (const Value& value : row.address) {
    put_value_head(value);
    put(value.bytes);
  }
  put_number(row.from_digest);
  put_number(row.to_digest);
  put_number(row.cells.size());
  for (const CellEdit& cell : row.cells) put_cell(cell);
}

void RecordWriter::finish() {
  if (edits_.tables.empty()) return;
  put("E");
  compress(true);
}

void RecordWriter::start() {
  compressor_.reset(ZSTD_createCCtx());
  if (!compressor_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
  compressed_.resize(ZSTD_CStreamOutSize());
  output_(kVersion2Line);
  put_number(edits_.schema_version);
  put_number(edits_.keep_existing_rows ? 1 : 0);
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

void RecordWriter::put_value_head(const Value& value) {
  plain_ += static_cast<char>(value.type);
  put_number(value.number);
  put_number(value.bytes.size());
}

void RecordWriter::put(std::string_view bytes) {
  plain_ += bytes;
  if (plain_.size() >= compressed_.size()) compress(false);
}

void RecordWriter::compress(bool is_last) {
  ZSTD_inBuffer in{plain_.data(), plain_.size(), 0};
  std::size_t unwritten = 0;
  do {
    ZSTD_outBuffer out{compressed_.data(), compressed_.size(), 0};
    unwritten =
        ZSTD_compressStream2(compressor_.get(), &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
    // With these settings, compression fails only for lack of memory.
    if (ZSTD_isError(unwritten) != 0) throw std::bad_alloc();
    if (out.pos > 0) output_({compressed_.data(), out.pos});
  } while (is_last ? unwritten > 0 : in.pos < in.size);
  plain_.clear();
}

}  // namespace paths_align::store::sqlite
