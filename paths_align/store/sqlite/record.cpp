#include "store/sqlite/record.h"

#include <optional>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "match/ascii.h"
#include "support/pipeline.h"
#include "support/text.h"

namespace paths_align::store::sqlite {
namespace {

[[noreturn]] void reject_record() {
  throw Error(ProblemKind::database,
              "the record of this database's edits is damaged, or from another version of "
              "paths_align. To take the move back, migrate from the new path to the old one");
}

// The bytes of a record after its first line, decompressed if its version is compressed.
// Reading past the end rejects the record.
class RecordInput {
 public:
  explicit RecordInput(const RecordSource& source) : source_(source) {
    XXH64_reset(&checksum_, 0);
    std::string first_line;
    append_to(first_line, kVersion2Line.size());
    if (first_line == kVersion1Line) return;
    if (first_line != kVersion2Line) reject_record();
    unread_ = {};
    offset_ = first_line.size();
    decompressor_.emplace([this](char* buffer, std::size_t size) { return read(buffer, size); });
  }

  bool is_version_1() const { return !decompressor_; }
  char letter() { return take(1).front(); }

  template <typename Number>
  Number number() {
    // Most are short, and then cannot overflow.
    Number value{};
    const std::string_view start = unread_.substr(0, 9);
    std::size_t size = 0;
    for (; size < start.size() && match::is_digit(start[size]); ++size)
      value = value * 10 + static_cast<Number>(start[size] - '0');
    if (size > 0 && size < start.size() && start[size] == ' ') {
      skip(size + 1);
      return value;
    }
    constexpr std::size_t kMostDigits = 20;
    std::string digits;
    for (char digit = letter(); digit != ' '; digit = letter()) {
      if (digits.size() == kMostDigits) reject_record();
      digits += digit;
    }
    const std::optional<Number> whole = to_number<Number>(digits);
    if (!whole) reject_record();
    return *whole;
  }

  // The text grows as bytes arrive, so that a false length runs out of input and not of memory.
  void append_to(std::string& text, std::size_t size) {
    while (size > 0) {
      const std::string_view part = take(size);
      text += part;
      size -= part.size();
    }
  }

  // For version 1: the XXH64 of all that has been read.
  std::uint64_t checksum() const { return XXH64_digest(&checksum_); }

  // Rejects the record if more follows, or if the checksum of a compressed one is wrong.
  void expect_end() {
    if (!unread_.empty() || refill()) reject_record();
  }

 private:
  std::string_view take(std::size_t most) {
    if (unread_.empty() && !refill()) reject_record();
    const std::string_view part = unread_.substr(0, most);
    skip(part.size());
    return part;
  }

  void skip(std::size_t size) {
    if (is_version_1()) XXH64_update(&checksum_, unread_.data(), size);
    unread_.remove_prefix(size);
  }

  std::size_t read(char* buffer, std::size_t size) {
    const std::size_t count = source_(offset_, buffer, size);
    offset_ += count;
    return count;
  }

  bool refill() {
    try {
      char* const data = buffer_.data();
      unread_ = {data, decompressor_ ? decompressor_->read(data, buffer_.size())
                                     : read(data, buffer_.size())};
    } catch (const Error& error) {
      if (error.kind() == ProblemKind::invalid_zstd) reject_record();
      throw;
    }
    return !unread_.empty();
  }

  const RecordSource& source_;
  std::uint64_t offset_ = 0;
  std::string buffer_ = std::string(std::size_t{1} << 17, '\0');
  std::string_view unread_;
  std::optional<zstd::Decompressor> decompressor_;
  XXH64_state_t checksum_{};
};

// One pass over a record, as record.h describes it.
class RecordParser {
 public:
  RecordParser(const RecordSource& source, Direction direction)
      : input_(source), direction_(direction) {
    edits_.schema_version = number<std::int64_t>();
    if (input_.is_version_1()) {
      tables_left_ = number();
    } else {
      edits_.keep_existing_rows = number() != 0;
    }
  }

  // Of the rows so far. The latest is of the last table.
  Edits& edits() { return edits_; }

  // Reads the next row into `row`, whose buffers it reuses. False at the end.
  bool next(RowEdit& row) {
    if (!has_ended_ && (input_.is_version_1() ? reach_row_of_version_1() : reach_row())) {
      read_row(row);
      return true;
    }
    if (!std::exchange(has_ended_, true)) input_.expect_end();
    return false;
  }

 private:
  bool reach_row_of_version_1() {
    for (; rows_left_ == 0 && tables_left_ > 0; --tables_left_) {
      read_table();
      rows_left_ = number();
    }
    if (rows_left_ > 0) return rows_left_-- > 0;
    const std::uint64_t checksum = input_.checksum();
    if (number<std::uint64_t>() != checksum) reject_record();
    return false;
  }

  bool reach_row() {
    char item = input_.letter();
    for (; item == 'T'; item = input_.letter()) read_table();
    if (item != 'E' && (item != 'R' || edits_.tables.empty())) reject_record();
    return item == 'R';
  }

  void read_table() {
    TableEdits& table = edits_.tables.emplace_back();
    table.name = text();
    for (std::size_t count = number(); count > 0; --count) table.key.push_back(text());
    for (std::size_t count = number(); count > 0; --count) table.columns.push_back(text());
  }

  void read_row(RowEdit& row) {
    TableEdits& table = edits_.tables.back();
    row.address.resize(table.key.empty() ? 1 : table.key.size());
    if (number() != row.address.size()) reject_record();
    for (SqlValue& value : row.address) input_.append_to(value.bytes, read_value_head(value));
    row.from_digest = number<std::uint64_t>();
    row.to_digest = number<std::uint64_t>();
    const std::size_t cell_count = number();
    if (cell_count > table.columns.size()) reject_record();
    row.cells.resize(cell_count);
    for (CellEdit& cell : row.cells) {
      read_cell(cell);
      if (cell.column >= table.columns.size()) reject_record();
      if (direction_ == Direction::backward) std::swap(cell.from, cell.to);
    }
    if (direction_ == Direction::backward) std::swap(row.from_digest, row.to_digest);
    table.count(row);
  }

  void read_cell(CellEdit& cell) {
    cell.column = number();
    if (input_.is_version_1()) {
      cell.from = SqlValue::text(text());
      cell.to = SqlValue::text(text());
      return;
    }
    const std::size_t old_size = read_value_head(cell.from);
    const std::size_t new_size = read_value_head(cell.to);
    for_each_slice(old_size, new_size, [&](std::size_t old_length, std::size_t new_length) {
      input_.append_to(cell.from.bytes, old_length);
      input_.append_to(cell.to.bytes, new_length);
    });
  }

  // Leaves the value without bytes, and returns how many it has.
  std::size_t read_value_head(SqlValue& value) {
    const char letter = input_.letter();
    if (std::string_view("nirtb").find(letter) == std::string_view::npos) reject_record();
    value.type = static_cast<SqlValue::Type>(letter);
    value.number = number<std::int64_t>();
    value.bytes.clear();
    return number();
  }

  std::string text() {
    std::string bytes;
    input_.append_to(bytes, number());
    return bytes;
  }

  template <typename Number = std::size_t>
  Number number() {
    return input_.number<Number>();
  }

  RecordInput input_;
  Direction direction_;
  Edits edits_;
  bool has_ended_ = false;
  std::size_t tables_left_ = 0;  // these two are for version 1
  std::size_t rows_left_ = 0;
};

}  // namespace

Record::Record(RecordSource source, Direction direction, bool has_spare_thread)
    : source_(std::move(source)), direction_(direction), has_spare_thread_(has_spare_thread) {
  RecordParser parser(source_, direction_);
  for (RowEdit row; parser.next(row);) ++row_count_;
  edits_ = std::move(parser.edits());
}

void Record::for_each_batch(const BatchVisitor& visit) const {
  struct Batch {
    std::size_t table = 0;
    std::size_t first = 0;
    std::size_t count = 0;
    std::vector<RowEdit> rows;
  };
  const unsigned threads = has_spare_thread_ && row_count_ > kBatchRows ? 2 : 1;
  std::vector<Batch> batches(Pipeline::kSlotsPerThread * threads);
  RecordParser parser(source_, direction_);
  const auto read = [&](std::size_t slot) {
    auto& [table, first, count, rows] = batches[slot];
    // Or else each row's buffers would in time be as large as the largest value.
    if (count < kBatchRows / 4) rows.clear();
    std::size_t bytes = 0;
    for (count = 0; count < kBatchRows && bytes < kBatchBytes;) {
      if (count == rows.size()) rows.emplace_back();
      if (!parser.next(rows[count])) break;
      bytes += 1;
      for (const CellEdit& cell : rows[count++].cells)
        bytes += cell.from.bytes.size() + cell.to.bytes.size();
      const std::size_t seen = parser.edits().tables.back().row_count;
      table = parser.edits().tables.size() - 1;
      // Callers index by these numbers, which must hold even if the file was changed meanwhile.
      if (table >= edits_.tables.size() || seen > edits_.tables[table].row_count || seen < count)
        reject_record();
      first = seen - count;
      if (seen == edits_.tables[table].row_count) break;
    }
    return bytes;
  };
  const auto deliver = [&](std::size_t slot) {
    const Batch& batch = batches[slot];
    visit(batch.table, batch.first, {batch.rows.data(), batch.count});
  };
  Pipeline{read, [](std::size_t, unsigned) {}, deliver, batches.size() * kBatchBytes}.run(threads);
}

void Record::for_each_row(const Visitor& visit) const {
  for_each_batch([&](std::size_t table, std::size_t row, std::span<const RowEdit> edits) {
    for (const RowEdit& edit : edits) visit(table, row++, edit);
  });
}

}  // namespace paths_align::store::sqlite
