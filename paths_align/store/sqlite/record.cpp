#include "store/sqlite/record.h"

#include <optional>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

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
    unread_.remove_prefix(part.size());
    if (is_version_1()) XXH64_update(&checksum_, part.data(), part.size());
    return part;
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
  RecordParser(const RecordSource& source, Direction direction, const Record::Visitor& visit)
      : input_(source), direction_(direction), visit_(visit) {}

  Edits parse() && {
    edits_.schema_version = number<std::int64_t>();
    input_.is_version_1() ? parse_version_1() : parse_version_2();
    input_.expect_end();
    return std::move(edits_);
  }

 private:
  void parse_version_1() {
    for (std::size_t tables = number(); tables > 0; --tables) {
      read_table();
      for (std::size_t rows = number(); rows > 0; --rows) read_row();
    }
    const std::uint64_t checksum = input_.checksum();
    if (number<std::uint64_t>() != checksum) reject_record();
  }

  void parse_version_2() {
    edits_.keep_existing_rows = number() != 0;
    for (char item = input_.letter(); item != 'E'; item = input_.letter()) {
      if (item != 'T' && (item != 'R' || edits_.tables.empty())) reject_record();
      item == 'T' ? read_table() : read_row();
    }
  }

  void read_table() {
    TableEdits& table = edits_.tables.emplace_back();
    table.name = text();
    for (std::size_t count = number(); count > 0; --count) table.key.push_back(text());
    for (std::size_t count = number(); count > 0; --count) table.columns.push_back(text());
  }

  void read_row() {
    TableEdits& table = edits_.tables.back();
    row_.address.resize(table.key.empty() ? 1 : table.key.size());
    if (number() != row_.address.size()) reject_record();
    for (SqlValue& value : row_.address) input_.append_to(value.bytes, read_value_head(value));
    row_.from_digest = number<std::uint64_t>();
    row_.to_digest = number<std::uint64_t>();
    const std::size_t cell_count = number();
    if (cell_count > table.columns.size()) reject_record();
    row_.cells.resize(cell_count);
    for (CellEdit& cell : row_.cells) {
      read_cell(cell);
      if (cell.column >= table.columns.size()) reject_record();
      if (direction_ == Direction::backward) std::swap(cell.from, cell.to);
    }
    if (direction_ == Direction::backward) std::swap(row_.from_digest, row_.to_digest);
    if (visit_) visit_(edits_.tables.size() - 1, table.row_count, row_);
    table.count(row_);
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
    constexpr std::size_t kMostDigits = 20;
    digits_.clear();
    for (char digit = input_.letter(); digit != ' '; digit = input_.letter()) {
      if (digits_.size() == kMostDigits) reject_record();
      digits_ += digit;
    }
    const std::optional<Number> value = to_number<Number>(digits_);
    if (!value) reject_record();
    return *value;
  }

  RecordInput input_;
  Direction direction_;
  const Record::Visitor& visit_;
  Edits edits_;
  RowEdit row_;
  std::string digits_;
};

}  // namespace

Record::Record(RecordSource source, Direction direction)
    : source_(std::move(source)),
      direction_(direction),
      edits_(RecordParser(source_, direction_, nullptr).parse()) {}

void Record::for_each_row(const Visitor& visit) const {
  RecordParser(source_, direction_, [&](std::size_t table, std::size_t row, const RowEdit& edit) {
    // Callers index by these numbers, which must hold even if the file was changed meanwhile.
    if (table >= edits_.tables.size() || row >= edits_.tables[table].row_count) reject_record();
    visit(table, row, edit);
  }).parse();
}

}  // namespace paths_align::store::sqlite
