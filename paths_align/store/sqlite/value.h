#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace paths_align::store::sqlite {

// Equal only if the type and every byte are: no collation and no affinity takes part.
struct SqlValue {
  enum class Type : char { null = 'n', integer = 'i', real = 'r', text = 't', blob = 'b' };

  static SqlValue text(std::string utf8) { return {Type::text, 0, std::move(utf8)}; }
  static SqlValue blob(std::string content) { return {Type::blob, 0, std::move(content)}; }
  static SqlValue integer(std::int64_t whole) { return {Type::integer, whole, {}}; }

  Type type = Type::null;
  std::int64_t number = 0;  // an integer, or the bits of a real
  std::string bytes;        // text is UTF-8 whatever the database's encoding

  bool has_bytes() const { return type == Type::text || type == Type::blob; }
  bool operator==(const SqlValue&) const = default;
  bool operator<(const SqlValue& other) const {
    return std::tie(type, number, bytes) < std::tie(other.type, other.number, other.bytes);
  }
};

using Row = std::vector<SqlValue>;

}  // namespace paths_align::store::sqlite
