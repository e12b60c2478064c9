#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "store/sqlite/edits.h"

struct ZSTD_CCtx_s;

namespace paths_align::store::sqlite {

using RecordOutput = std::function<void(std::string_view piece)>;

// Writes the format of record_format.h as the rows come. With no rows, it writes nothing.
class RecordWriter {
 public:
  // `heading` has no tables yet.
  RecordWriter(Edits heading, RecordOutput output);

  // The rows of one table must follow each other.
  void add(const TableEdits& table, const RowEdit& row);
  void finish();
  // The summary of what was added.
  const Edits& edits() const { return edits_; }

 private:
  void start();
  void put_cell(const CellEdit& cell);
  void put_names(const std::vector<std::string>& names);
  void put_value_head(const Value& value);
  template <typename Number>
  void put_number(Number number);
  void put(std::string_view bytes);
  void compress(bool is_last);

  Edits edits_;
  RecordOutput output_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::string plain_;
  std::string compressed_;
};

}  // namespace paths_align::store::sqlite
