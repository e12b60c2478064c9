#include "store/sqlite/spool.h"

#include <string>
#include <vector>

#include "store/sqlite/open.h"

namespace paths_align::store::sqlite {

void Spool::append(std::string_view piece) {
  if (!scratch_) {
    scratch_ = open_scratch();
    scratch_->run("CREATE TABLE pieces(start INTEGER PRIMARY KEY, bytes)");
  }
  scratch_->run("INSERT INTO pieces VALUES (?, ?)",
                {Value::integer(size_), Value::blob(std::string(piece))});
  size_ += static_cast<std::int64_t>(piece.size());
}

std::size_t Spool::read(std::uint64_t offset, char* buffer, std::size_t size) {
  const auto start = static_cast<std::int64_t>(offset);
  if (!scratch_ || start >= size_) return 0;
  const std::vector<Row> rows =
      scratch_->run("SELECT start, bytes FROM pieces WHERE start <= ? ORDER BY start DESC LIMIT 1",
                    {Value::integer(start)});
  const Row& piece = rows.at(0);
  return piece.at(1).bytes.copy(buffer, size, static_cast<std::size_t>(start - piece.at(0).number));
}

}  // namespace paths_align::store::sqlite
