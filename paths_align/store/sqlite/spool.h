#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "store/sqlite/connection.h"

namespace paths_align::store::sqlite {

// Holds the record that a rehearsal applies. It is a scratch database, so that a long record
// overflows into the temporary folder instead of filling memory.
class Spool {
 public:
  void append(std::string_view piece);
  // A RecordSource.
  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size);

 private:
  std::optional<Connection> scratch_;
  std::int64_t size_ = 0;
};

}  // namespace paths_align::store::sqlite
